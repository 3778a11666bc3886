"""Real things to paste into training pictures: craft and swimmers, foam, and dry ground."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from core.classes import Array, Rgb
from core.photos import fit_within, open_image

LONGEST_PX = 200
SMALLEST_CUTOUT_PX = 16
FLATTEST_CUTOUT = 6  # Width over height. Anything flatter is a piece of shore or of wake.
CUTOUT_COVER = (0.2, 0.85)  # Of its box. Outside this, the outline has most likely failed.
SURF_ROWS = 0.25  # The lowest part of a frame.
FOAM_GREY_LEVELS = (35, 100)  # Above the sea's grey: where foam begins, and where it is solid.


@dataclass(frozen=True)
class Props:
    cutouts: Sequence[Array] = ()  # RGBA.
    foam: Sequence[Array] = ()  # How much of each pixel is foam, from 0 to 255.
    grounds: Sequence[Rgb] = ()


NO_PROPS = Props()


def read_cutouts(paths: Iterable[Path]) -> list[Array]:
    """Trimmed to their outlines. Those that are too small or too ragged to paste are left out."""
    cutouts = []
    for path in paths:
        with open_image(path, name=str(path)) as image:
            image.thumbnail((LONGEST_PX, LONGEST_PX))
            rgba = np.asarray(image.convert("RGBA"))
        is_solid = rgba[..., 3] > 127
        left, top, width, height = cv2.boundingRect(is_solid.view(np.uint8))
        is_large_enough = max(width, height) >= SMALLEST_CUTOUT_PX
        is_a_strip = width > FLATTEST_CUTOUT * height
        has_outline = CUTOUT_COVER[0] < is_solid.mean() < CUTOUT_COVER[1]
        if is_large_enough and has_outline and not is_a_strip:
            cutouts.append(rgba[top : top + height, left : left + width].copy())
    return cutouts


def foam_in(rgb: Rgb) -> Iterator[Array]:
    """The broken waves in a frame whose lowest rows show surf."""
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    first_row = round(len(grey) * (1 - SURF_ROWS))
    above_sea = grey[first_row:] - np.median(grey[first_row - 20 : first_row])
    foam = np.interp(above_sea, FOAM_GREY_LEVELS, (0, 255)).astype(np.uint8)
    patches = cv2.dilate((foam > 80).view(np.uint8), np.ones((3, 7), np.uint8))
    count, labels, stats, _ = cv2.connectedComponentsWithStats(patches)
    for label in range(1, count):
        left, top, width, height, _ = stats[label]
        is_whole = left > 0 and top > 0 and left + width < foam.shape[1]
        if is_whole and width >= max(40, 2.5 * height):
            own = (foam * (labels == label))[top : top + height, left : left + width]
            yield fit_within(own, LONGEST_PX)
