"""Everyday names for our classes."""

import re
import unicodedata

from core.classes import OBSTACLE, SKY, UNKNOWN, WATER

CLASSES = {"obstacle": OBSTACLE, "water": WATER, "sky": SKY, "unknown": UNKNOWN}
_OTHER_WORDS = {
    OBSTACLE: "unsafe object boat ship sailboat kayak vessel buoy person swimmer mast "
    "land shore rock skerry pier dock bridge building tree hinder båt",
    WATER: "sea ocean lake river vatten hav",
    SKY: "cloud himmel",
    # Background is whatever was not drawn, so it may be any class.
    UNKNOWN: "ignore void unlabeled unlabelled background",
}
_VALUES = CLASSES | {word: value for value, words in _OTHER_WORDS.items() for word in words.split()}


def known_class(name: str) -> int | None:
    """Letter case, a plural and a number do not count: `Boats_2` is a boat."""
    word = re.sub(r"^[\W_]+|[\W\d_]+$", "", unicodedata.normalize("NFKC", name).casefold())
    return _VALUES.get(word, _VALUES.get(word.removesuffix("s")))
