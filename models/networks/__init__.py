"""Our networks, and the published ones."""
