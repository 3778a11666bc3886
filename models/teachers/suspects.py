"""Where an earlier model suspects something in the training photos, and what the labels say."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import cv2
import numpy as np

from core.classes import Array, Rgb
from core.photos import resize
from core.vision.candidates import Candidate, close_up_side_px, find_candidates
from core.vision.evidence import CELL_PX, REFERENCE_PX, odds_of
from core.vision.first_look import STRIDE_PX
from core.vision.runtime import ProvenNetwork
from data.sets.boxes import Box
from data.sets.spots import Spot
from data.sets.targets import IS_ANYTHING, IS_OBSTACLE, IS_SKY, IS_WATER, Sample

FINE_FROM_PX = 1200  # Frames at least this long are also looked at in full.
LOWEST_ODDS = -5.0
SUSPECT_ODDS = -3.0
SURE_OF_CLASS = 1.0  # Between water and sky.
SPOTS_A_LOOK = 6
SPOTS_A_FINE_LOOK = 20
# A photo without a mask may hold things that no one boxed, and those are its highest peaks.
# The ocean's rocks and ships are outside these rows.
OPEN_SEA_ROWS = (0.33, 0.8)
THINGS_A_FRAME = 2


@dataclass(frozen=True, eq=False)
class Suspects:
    spots: list[Spot]
    # For a photo without a mask: water or sky where every look is sure of it, else anything.
    target: Array


def find_suspects(
    network: ProvenNetwork, sample: Sample, rgb: Rgb, target: Array | None
) -> Suspects:
    """`target` is None for a photo without a mask."""
    frame_px = sample.frame_px or max(rgb.shape[:2])
    look_sizes = [REFERENCE_PX, frame_px] if frame_px >= FINE_FROM_PX else [REFERENCE_PX]
    looks = [whole_look(network, rgb, look_px / frame_px) for look_px in look_sizes]
    guess = _sure_of(looks, rgb)
    spots = []
    for logits in looks:
        cell_px = rgb.shape[1] / logits.shape[1]
        is_whole_frame = sample.frame_px is None
        most = SPOTS_A_FINE_LOOK if target is None and is_whole_frame else SPOTS_A_LOOK
        found = find_candidates(odds_of(logits), above=LOWEST_ODDS)
        for rank, candidate in enumerate(islice(found, most)):
            x, y = ((place + 0.5) * cell_px for place in candidate.peak_xy)
            side_px = close_up_side_px(candidate.longer_side * cell_px, frame_px)
            middle = _middle_of(guess if target is None else target, (x, y), side_px)
            if target is not None:
                is_thing = _label_in(middle)
                is_on_water = bool((middle == IS_WATER).all())
            else:
                is_thing = _label_without_mask(candidate, rank, y / len(rgb), is_whole_frame)
                is_on_water = is_thing is False and not (middle == IS_SKY).any()
            spots.append(Spot(sample.photo, (x, y), side_px, is_thing, is_on_water))
    return Suspects(spots, guess)


def boxed_spots(boxes: Sequence[Box], frame_px: int) -> Iterator[Spot]:
    for box in boxes:
        # The boxes are loose, and a check's candidates are not.
        side_px = close_up_side_px(0.8 * box.longer_side_px, frame_px)
        yield Spot(box.photo, box.centre_xy, side_px, is_thing=True)


def whole_look(network: ProvenNetwork, rgb: Rgb, scale: float) -> Array:
    """The logits for a whole photo at one scale."""
    height, width = (round(side * scale / CELL_PX) * CELL_PX for side in rgb.shape[:2])
    padding = (0, -height % STRIDE_PX, 0, -width % STRIDE_PX)
    padded = cv2.copyMakeBorder(resize(rgb, (width, height)), *padding, cv2.BORDER_REFLECT)
    return network(padded)[: height // CELL_PX, : width // CELL_PX]


def _sure_of(looks: Sequence[Array], rgb: Rgb) -> Array:
    size_wh = (rgb.shape[1], rgb.shape[0])
    odds = np.max([cv2.resize(odds_of(logits), size_wh) for logits in looks], axis=0)
    skyness = [cv2.resize(logits[..., 2] - logits[..., 1], size_wh) for logits in looks]
    is_open = cv2.dilate(odds, np.ones((5, 5), np.uint8)) < SUSPECT_ODDS
    target = np.full(odds.shape, IS_ANYTHING, np.uint8)
    target[is_open & (np.max(skyness, axis=0) < -SURE_OF_CLASS)] = IS_WATER
    target[is_open & (np.min(skyness, axis=0) > SURE_OF_CLASS)] = IS_SKY
    return target


def middle_area(centre_xy: tuple[float, float], side_px: float) -> tuple[slice, slice]:
    """The part of a close-up that its thing would fill."""
    x, y, reach = round(centre_xy[0]), round(centre_xy[1]), round(side_px / 4)
    return slice(max(0, y - reach), y + reach + 1), slice(max(0, x - reach), x + reach + 1)


def _middle_of(target: Array, centre_xy: tuple[float, float], side_px: float) -> Array:
    return target[middle_area(centre_xy, side_px)]


def _label_in(middle: Array) -> bool | None:
    if not (middle & IS_OBSTACLE).any():
        return False
    return True if (middle == IS_OBSTACLE).mean() > 0.08 else None


def _label_without_mask(
    candidate: Candidate, rank: int, row: float, is_whole_frame: bool
) -> bool | None:
    is_on_open_sea = is_whole_frame and OPEN_SEA_ROWS[0] < row < OPEN_SEA_ROWS[1]
    is_a_wave = is_on_open_sea and rank >= THINGS_A_FRAME
    return False if is_a_wave or candidate.peak_odds < SUSPECT_ODDS else None
