"""What the networks made of a frame, as maps at one size, whatever the camera's resolution."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from core.classes import OBSTACLE, SKY, UNKNOWN, WATER, Array, Mask, Rgb
from core.photos import resize

REFERENCE_PX = 960  # The longer side of every map here. Thresholds count pixels at this size.
CELL_PX = 4
# Log odds of an obstacle above which a pixel is too doubtful to call clear.
DOUBT = -0.5
PLAIN = 2.0  # And above this, there is no doubt that something is there.


@dataclass(frozen=True, eq=False)
class Evidence:
    rgb: Rgb  # The frame at reference size.
    logits: Array  # The first look's, for each cell of 4 x 4 pixels.
    odds: Array  # Log odds that each pixel is obstacle or unknown, after the second look.
    # The pixels of all that is worth following: what is doubtful, and what is nearly so.
    marked: Array

    @classmethod
    def of_first_look(cls, rgb: Rgb, logits: Array) -> Evidence:
        odds = cv2.resize(odds_of(logits), (rgb.shape[1], rgb.shape[0]))
        return cls(rgb, logits, odds, odds > DOUBT)

    @property
    def shape_hw(self) -> tuple[int, int]:
        return self.rgb.shape[0], self.rgb.shape[1]

    @cached_property
    def cell_odds(self) -> Array:
        return cv2.resize(self.odds, self.logits.shape[1::-1])

    @cached_property
    def cell_classes(self) -> Mask:
        return _classes(self.cell_odds, self._skyness, self._blocking_class)

    @cached_property
    def _skyness(self) -> Array:
        return np.asarray(self.logits[..., 2] - self.logits[..., 1])

    @cached_property
    def _blocking_class(self) -> Mask:
        """Each cell's class if it is in the way."""
        is_hidden = self.logits[..., 3] > self.logits[..., 0]
        return np.where(is_hidden, np.uint8(UNKNOWN), np.uint8(OBSTACLE))

    @cached_property
    def grey(self) -> Array:
        return cv2.cvtColor(self.rgb, cv2.COLOR_RGB2GRAY)

    @cached_property
    def cell_grey(self) -> Array:
        return resize(self.grey, self.logits.shape[1::-1])

    def mask(self, size_wh: tuple[int, int]) -> Mask:
        blocking = cv2.resize(self._blocking_class, size_wh, interpolation=cv2.INTER_NEAREST_EXACT)
        odds, skyness = (cv2.resize(part, size_wh) for part in (self.odds, self._skyness))
        return _classes(odds, skyness, blocking)


def odds_of(logits: Array) -> Array:
    obstacle, water, sky, unknown = cv2.split(logits)
    return np.asarray(np.maximum(obstacle, unknown) - np.maximum(water, sky))


def _classes(odds: Array, skyness: Array, blocking: Mask) -> Mask:
    clear = np.where(skyness > 0, np.uint8(SKY), np.uint8(WATER))
    return np.where(odds > 0, blocking, clear)
