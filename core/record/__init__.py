"""What the console keeps of what it saw: every second, its picture, and each launch."""
