"""Photos, annotations and review."""
