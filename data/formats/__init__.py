"""Masks, annotations and cases, as other people and tools store them."""
