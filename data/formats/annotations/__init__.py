"""The labels that other tools write. Each is read as named shapes, which paint a mask."""
