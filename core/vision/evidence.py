"""What the network made of a frame, as maps at one size, whatever the camera's resolution."""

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


@dataclass(frozen=True, eq=False)
class Evidence:
    rgb: Rgb  # The frame at reference size.
    logits: Array  # One entry for each cell of 4 x 4 pixels.

    @property
    def shape_hw(self) -> tuple[int, int]:
        return self.rgb.shape[0], self.rgb.shape[1]

    @cached_property
    def _channels(self) -> list[Array]:
        return list(cv2.split(self.logits))

    @cached_property
    def cell_odds(self) -> Array:
        return _odds(*self._channels)

    @cached_property
    def cell_classes(self) -> Mask:
        _, water, sky, _ = self._channels
        return _classes(self.cell_odds, sky - water, self._blocking_class)

    @cached_property
    def _blocking_class(self) -> Mask:
        """Each cell's class if it is in the way."""
        obstacle, _, _, unknown = self._channels
        return np.where(unknown > obstacle, np.uint8(UNKNOWN), np.uint8(OBSTACLE))

    @cached_property
    def odds(self) -> Array:
        """Log odds that each pixel is obstacle or unknown."""
        return cv2.resize(self.cell_odds, self.shape_hw[::-1])

    @cached_property
    def grey(self) -> Array:
        return cv2.cvtColor(self.rgb, cv2.COLOR_RGB2GRAY)

    @cached_property
    def cell_grey(self) -> Array:
        return resize(self.grey, self.logits.shape[1::-1]).astype(np.float32)

    def mask(self, size_wh: tuple[int, int]) -> Mask:
        _, water, sky, _ = self._channels
        blocking = cv2.resize(self._blocking_class, size_wh, interpolation=cv2.INTER_NEAREST_EXACT)
        odds, skyness = (cv2.resize(part, size_wh) for part in (self.cell_odds, sky - water))
        return _classes(odds, skyness, blocking)


def odds_of(logits: Array) -> Array:
    return _odds(*cv2.split(logits))


def _odds(obstacle: Array, water: Array, sky: Array, unknown: Array) -> Array:
    return np.asarray(np.maximum(obstacle, unknown) - np.maximum(water, sky))


def _classes(odds: Array, skyness: Array, blocking: Mask) -> Mask:
    clear = np.where(skyness > 0, np.uint8(SKY), np.uint8(WATER))
    return np.where(odds > 0, blocking, clear)
