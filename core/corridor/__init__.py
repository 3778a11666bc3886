"""From things in the picture to things on the water, in metres."""
