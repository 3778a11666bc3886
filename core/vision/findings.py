"""From a map of odds to the things that stand in a rectangle."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

import cv2
import numpy as np

from core.classes import Array
from core.obstacles import Heading, Obstacle
from core.rules import Window
from core.vision.evidence import DOUBT, Evidence

MAX_OBSTACLES = 50


@dataclass
class Findings:
    doubtful: Array  # The pixels in the way that cannot be called clear.
    obstacles: list[Obstacle] = field(default_factory=list)
    headings: list[Heading] = field(default_factory=list)


def covered_by(windows: tuple[Window, ...], shape_hw: tuple[int, ...]) -> Array:
    covered = np.zeros(shape_hw[:2], bool)
    for window in windows:
        covered[window.slices(shape_hw)] = True
    return covered


def places_of(marked: Array) -> tuple[Array, Array]:
    """Rows and columns, as `np.nonzero` gives them, in a fraction of its time."""
    return np.divmod(np.flatnonzero(marked), marked.shape[1])


def pieces(suspect: Array, *, longest: float = math.inf) -> Iterator[tuple[Array, Array]]:
    """Rows and columns of each connected piece with no side over `longest`, the largest first."""
    x0, y0, wide, tall = cv2.boundingRect(suspect.view(np.uint8))
    if not wide:
        return
    part = suspect[y0 : y0 + tall, x0 : x0 + wide].astype(np.uint8)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(part)
    for label in 1 + np.argsort(-stats[1:, cv2.CC_STAT_AREA]):
        x, y, width, height, _ = stats[label]
        if max(width, height) <= longest:
            rows, columns = places_of(labels[y : y + height, x : x + width] == label)
            yield rows + (y + y0), columns + (x + x0)


def describe(odds: Array, rows: Array, columns: Array) -> Obstacle:
    height, width = odds.shape
    own = odds[rows, columns]
    return Obstacle(
        left=round(int(columns.min()) / width, 4),
        top=round(int(rows.min()) / height, 4),
        right=round(int(columns.max() + 1) / width, 4),
        bottom=round(int(rows.max() + 1) / height, 4),
        pixels=int((own > 0).sum()),
        confidence=round(1 / (1 + math.exp(-own.max())), 3),
    )


def in_window(evidence: Evidence, window: Window, ignore: tuple[Window, ...]) -> Findings:
    area, inside = np.zeros(evidence.shape_hw, bool), window.slices(evidence.shape_hw)
    area[inside] = evidence.odds[inside] > DOUBT
    for zone in ignore:
        area[zone.slices(area.shape)] = False
    found = zip(pieces(area), range(MAX_OBSTACLES), strict=False)
    return Findings(area, [describe(evidence.odds, *piece) for piece, _ in found])
