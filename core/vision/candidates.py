"""Places where the first look suspects something, and the close-ups that show them."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from core.classes import Array, Rgb
from core.photos import resize

# A candidate is a hill in the map of log odds. It reaches this far down from its peak, and at
# least down to where a pixel is no longer doubtful.
HILL_DEPTH = 1.5
HILL_FOOT = -0.5
LONGEST_CELLS = 48  # Anything longer is a shore or a ship, which needs no close-up.
SMALLEST_CLOSE_UP = 1 / 24  # Of the frame's longer side.
CLOSE_UP_TO_THING = 2.5
_PEAK_REACH = np.ones((5, 5), np.uint8)


@dataclass(frozen=True, eq=False)
class Candidate:
    """In cells of the map that it was found in."""

    peak_xy: tuple[int, int]
    peak_odds: float
    area: tuple[slice, slice]
    covered: Array  # Which cells of `area` belong to it.

    @property
    def longer_side(self) -> int:
        return int(max(self.covered.shape))


def find_candidates(
    odds: Array, *, above: float, below: float = np.inf, within: Array | None = None
) -> Iterator[Candidate]:
    """Each hill whose peak is between those log odds and `within`, the highest first."""
    is_peak = (odds > above) & (odds < below) & (odds >= cv2.dilate(odds, _PEAK_REACH))
    if within is not None:
        is_peak &= within
    places = np.flatnonzero(is_peak)
    is_taken = np.zeros(odds.shape, bool)
    for place in places[np.argsort(-odds.ravel()[places], kind="stable")].tolist():
        y, x = divmod(place, odds.shape[1])
        if is_taken[y, x]:
            continue
        candidate = _hill_at(odds, x, y)
        is_slope_of_another = odds[candidate.area][candidate.covered].max() > candidate.peak_odds
        is_taken[candidate.area] |= candidate.covered
        if not is_slope_of_another and candidate.longer_side <= LONGEST_CELLS:
            yield candidate


def _hill_at(odds: Array, x: int, y: int) -> Candidate:
    peak_odds = float(odds[y, x])
    depth = max(HILL_DEPTH, peak_odds - HILL_FOOT)
    filled = np.zeros((odds.shape[0] + 2, odds.shape[1] + 2), np.uint8)
    flags = 8 | cv2.FLOODFILL_FIXED_RANGE | cv2.FLOODFILL_MASK_ONLY
    left, top, width, height = cv2.floodFill(odds, filled, (x, y), (0,), (depth,), (1e3,), flags)[3]
    area = slice(top, top + height), slice(left, left + width)
    return Candidate((x, y), peak_odds, area, filled[1:-1, 1:-1][area] > 0)


def close_up_side_px(thing_px: float, frame_px: int) -> float:
    """How much of a frame, `frame_px` long, a close-up of something that long shows."""
    return max(SMALLEST_CLOSE_UP * frame_px, CLOSE_UP_TO_THING * thing_px)


def close_up(rgb: Rgb, centre_xy: tuple[float, float], side_px: float, *, to_px: int) -> Rgb:
    """A square from the frame at its own resolution, scaled to `to_px`."""
    side = max(2, round(side_px))
    left, top = (round(middle - side / 2) for middle in centre_xy)
    square = rgb[max(0, top) : top + side, max(0, left) : left + side]
    height, width = rgb.shape[:2]
    past_the_edges = (-top, top + side - height, -left, left + side - width)
    if max(past_the_edges) > 0:
        above, below, before, after = (max(0, pixels) for pixels in past_the_edges)
        square = cv2.copyMakeBorder(square, above, below, before, after, cv2.BORDER_REPLICATE)
    return resize(square, (to_px, to_px))
