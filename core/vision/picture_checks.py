"""Could this picture hide a boat? The first look alone calls a black frame clear water.

A few plain guards do not depend on any network. The clarity network judges the rest.
Brightness is in grey levels from 0 to 255.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from core.classes import SKY, WATER, Array, Rgb
from core.reasons import Reason
from core.vision.clarity import FAULTS
from core.vision.evidence import CELL_PX, Evidence
from core.vision.findings import places_of

# With fewer, the smallest thing that we answer for is under two and a half pixels.
MIN_SIDE_PX = 480
DARK_FRAME = 45  # Nineteen twentieths of the frame are darker.
DARK_WINDOW = 22
BLACK, WHITE = 10, 249
FLAT_RANGE, FOG_RANGE = 6, 28  # From the darkest part of the frame to the brightest.
SAND_RED, SAND_WARMTH, SAND_SHARE, SAND_SAMPLING = 150, 25, 0.8, 7
WHITE_HULL = 30  # Brighter than the water by at least this.
MIN_WATER_SHARE = 0.03
BOAT_CELLS = (3, 5)  # Rows and columns of a patch that could hide a small boat.
HIDING_ODDS = 1.0  # The clarity network's log odds that a patch could hide a boat.
HIDING_CELLS = (3, 6)


@dataclass(frozen=True, eq=False)
class Doubt:
    reason: Reason
    cells: Array  # Where it is.


def unusable(evidence: Evidence, clarity: Array, size_wh: tuple[int, int]) -> Reason | None:
    """A fault of the whole frame, which leaves nothing to be learned from it."""
    if max(size_wh) < MIN_SIDE_PX or min(evidence.cell_grey.shape) < 16:
        return Reason.TOO_SMALL
    darkest, dark, bright, brightest = _percentiles(evidence.cell_grey, (0.02, 0.15, 0.95, 0.98))
    if bright < DARK_FRAME:
        return Reason.TOO_DARK
    if dark > WHITE - 10:
        return Reason.BLOWN_OUT
    if brightest - darkest < FLAT_RANGE:
        return Reason.FLAT
    if brightest - darkest < FOG_RANGE:
        return Reason.FOG
    is_noise = clarity[..., FAULTS.index(Reason.STATIC)] > clarity[..., 0]
    return Reason.STATIC if is_noise.mean() > 0.5 else None


def find_doubt(evidence: Evidence, clarity: Array, watched: Array) -> Doubt | None:
    """A fault of the watched cells, or of the view through them. One fault trips several tests,
    so this gives the first, which is the one to mend."""
    classes, grey = evidence.cell_classes, evidence.cell_grey
    if not watched.any():
        return Doubt(Reason.NO_SEA, watched)
    sea = watched & _below_waterline(classes == WATER)
    judged = sea if sea.any() else watched
    if cv2.mean(grey, judged.view(np.uint8))[0] < DARK_WINDOW:
        return Doubt(Reason.TOO_DARK, judged)
    for reason, cells in ((Reason.TOO_DARK, grey < BLACK), (Reason.GLARE, grey > WHITE)):
        if (patches := _patches(sea & cells, BOAT_CELLS)).any():
            return Doubt(reason, patches)
    # A patch may reach outside what is judged, or a thin window could never hold one.
    hiding = _patches(hiding_odds(clarity, judged.shape) > HIDING_ODDS, HIDING_CELLS)
    if (hiding := hiding & judged).any():
        fault = _likeliest_fault(clarity, hiding)
        # Bare sky looks smudged too. With no sea to judge by, only fog can be told.
        if sea.any() or fault is Reason.FOG or (classes == WATER).mean() < MIN_WATER_SHARE:
            return Doubt(fault, hiding)
    if _shows_no_sea(classes, watched) or _is_sand(evidence.rgb, judged):
        return Doubt(Reason.NO_SEA, watched)
    # Glassy water passes for sky too, but it is no brighter than the water round it.
    water_grey = cv2.mean(grey, (classes == WATER).view(np.uint8))[0]
    false_sky = _patches(sea & (classes == SKY) & (grey > water_grey + WHITE_HULL), (2, 3))
    if false_sky.any() or _is_upside_down(classes):
        return Doubt(Reason.SKY_FOR_WATER, false_sky)
    return None


def hiding_odds(clarity: Array, cells_hw: tuple[int, ...]) -> Array:
    """For each cell, the log odds that a boat there would not show."""
    clear, *faults = cv2.split(clarity)
    return np.asarray(cv2.resize(np.maximum.reduce(faults) - clear, (cells_hw[1], cells_hw[0])))


def _likeliest_fault(clarity: Array, cells: Array) -> Reason:
    rows, columns = np.nonzero(cells)
    down, across = np.divide(clarity.shape[:2], cells.shape)
    logits = clarity[(rows * down).astype(int), (columns * across).astype(int)]
    fault = FAULTS[1 + int(logits[:, 1:].mean(axis=0).argmax())]
    assert fault
    return fault


def _shows_no_sea(classes: Array, watched: Array) -> bool:
    """A hull can fill a window too, but then there is water elsewhere."""
    inside = classes[watched]
    if (inside == WATER).mean() >= MIN_WATER_SHARE:
        return False
    return bool((classes == WATER).mean() < MIN_WATER_SHARE or (inside == SKY).mean() > 0.5)


def _is_sand(rgb: Rgb, cells: Array) -> bool:
    """The first look can take a smooth beach for water. Sand is light, and redder than blue."""
    rows, columns = (places[::SAND_SAMPLING] * CELL_PX for places in places_of(cells))
    red, green, blue = rgb[rows, columns].astype(int).T
    is_sandy = (red > SAND_RED) & (red >= green) & (red - blue > SAND_WARMTH)
    return bool(is_sandy.mean() > SAND_SHARE)


def _percentiles(grey: Array, shares: tuple[float, ...]) -> list[int]:
    counts = cv2.calcHist([grey], [0], None, [256], [0, 256]).cumsum()
    return [int(level) for level in np.searchsorted(counts, np.multiply(shares, grey.size))]


def _below_waterline(is_water: Array) -> Array:
    """Where water must be: well under the row where it starts in the columns round about."""
    solid = cv2.erode(is_water.view(np.uint8), np.ones((3, 1), np.uint8)).view(bool)
    # Bytes, for speed: there are at most 240 rows of cells.
    starts = np.where(solid.any(axis=0), solid.argmax(axis=0), len(solid)).astype(np.uint8)
    # A flare or a white hull on the horizon bites into the water's top edge. Bridge such bites.
    bridged = cv2.morphologyEx(starts[None], cv2.MORPH_OPEN, np.ones((1, 121), np.uint8))[0]
    return np.asarray(
        np.arange(len(solid), dtype=np.uint8)[:, None] >= np.minimum(starts, bridged + 2)
    )


def _patches(cells: Array, size_hw: tuple[int, int]) -> Array:
    """The cells that are part of a solid block of that size."""
    if np.count_nonzero(cells) < size_hw[0] * size_hw[1]:
        return np.zeros_like(cells)
    block = np.ones(size_hw, np.uint8)
    middles = cv2.erode(cells.view(np.uint8), block, borderValue=(0,))
    return np.asarray(cv2.dilate(middles, block).view(bool) & cells)


def _is_upside_down(classes: Array) -> bool:
    quarter = len(classes) // 4
    is_low_sky = classes[-quarter:] == SKY
    if is_low_sky[-8:].mean() > 0.5:
        return True
    return bool(is_low_sky.mean() > 0.3 and (classes[:quarter] == WATER).mean() > 0.5)
