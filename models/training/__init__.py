"""Losses, the training loop, and the recipes that use them."""
