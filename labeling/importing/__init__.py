"""Files, folders and zips into the store. Each file is used or named, and nothing is guessed.

gathering finds the files, sorting tells photos from labels, pairing gives each label its photo,
fitting paints it, and running stores it. Where a step is unsure, it raises a question.
"""

from labeling.importing.running import import_paths, summary

__all__ = ["import_paths", "summary"]
