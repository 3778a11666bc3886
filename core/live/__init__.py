"""From one frame after another to the verdict now."""
