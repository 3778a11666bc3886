"""Atomic writes, SQLite, zips, TOML and CSV."""
