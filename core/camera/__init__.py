"""From a camera or a video to frames."""
