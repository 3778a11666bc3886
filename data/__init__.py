"""Data set formats, splits, augmentation and the harbour simulator."""
