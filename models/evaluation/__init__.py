"""Scores, the promotion gate, and comparisons."""
