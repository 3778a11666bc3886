"""Quick check: the console's doubtful moments, and what the crew says of each."""
