"""The operator's pages. They hold no logic."""
