"""Atomic writes, SQLite, zips and CSV."""
