"""From a frame to what is in it: the networks, their looks and the picture checks."""
