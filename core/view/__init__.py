"""Where the camera points."""
