"""Training for the flight models. It needs the `train` extra."""
