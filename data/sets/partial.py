"""Partial labels, such as Quick check gives: a few places are known, and the rest is not."""

import math
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from core.classes import OBSTACLE, SKY, UNKNOWN, WATER, Mask
from core.obstacles import Obstacle
from core.rules import WHOLE_FRAME, Window
from data.formats.cases import Case

MOST_KNOWN = 0.5  # Of a partial label's pixels.
WINDOW_WH = np.array([0.35, 0.2])  # A usual launch window, so that a place is looked at as usual.
SMALLEST_PLACE_PX = 4


@dataclass(frozen=True)
class PlaceCase(Case):
    """Only `place` is known, so what lies elsewhere in the window does not count."""

    place: Window = WHOLE_FRAME


def is_partial(mask: Mask) -> bool:
    return bool(np.mean(mask[::4, ::4] != UNKNOWN) < MOST_KNOWN)


def place_cases(image: Path, mask: Mask) -> list[PlaceCase]:
    """One for each patch that is known to be clear, and each that is known to be an obstacle."""
    height, width = mask.shape
    cases = []
    for is_blocked, values in ((False, (WATER, SKY)), (True, (OBSTACLE,))):
        stats = cv2.connectedComponentsWithStats(np.isin(mask, values).view(np.uint8))[2]
        for left, top, wide, tall, area in stats[1:].tolist():
            if area < SMALLEST_PLACE_PX:
                continue
            place = Window(left / width, top / height, (left + wide) / width, (top + tall) / height)
            size = math.sqrt(area) / width if is_blocked else None
            cases.append(PlaceCase(image, _window_round(place), is_blocked, size, place=place))
    return cases


def overlap(one: Window, other: Window | Obstacle) -> bool:
    across = min(one.right, other.right) - max(one.left, other.left)
    down = min(one.bottom, other.bottom) - max(one.top, other.top)
    return min(across, down) > 0


def _window_round(place: Window) -> Window:
    start, end = np.array([(place.left, place.top), (place.right, place.bottom)])
    size = np.maximum(WINDOW_WH, end - start)
    corner = np.clip((start + end - size) / 2, 0, 1 - size)
    return Window(*np.concatenate([corner, corner + size]).round(4).tolist())
