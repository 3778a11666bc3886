"""Networks, training, export, scoring and the promotion gate."""
