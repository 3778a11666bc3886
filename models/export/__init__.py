"""From a trained network to an int8 model folder."""
