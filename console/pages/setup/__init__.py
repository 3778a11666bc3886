"""The Set up page and its steps."""
