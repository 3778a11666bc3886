"""What the model in use is sure is an obstacle, and how much of that others keep."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from core.classes import OBSTACLE, SKY, WATER, Array, Mask

SURE_ODDS = 4.0
WIDEST_OBJECT = 0.25  # Of the frame. Anything wider is a shore.
SMALLEST_OBJECT_CELLS = 6
# With fewer objects than this, one reflection would decide, so only the area counts.
MIN_OBJECTS = 3


@dataclass(frozen=True)
class Sure:
    """The cells of one photo."""

    cells: Array
    objects: list[Array]  # Those that lie on open water, apart from any shore.

    @classmethod
    def of(cls, odds: Array, classes: Mask) -> Sure:
        is_obstacle = classes == OBSTACLE
        count, labels, stats, _ = cv2.connectedComponentsWithStats(is_obstacle.view(np.uint8))
        cells = is_obstacle & (odds > SURE_ODDS)
        is_narrow = stats[:, cv2.CC_STAT_WIDTH] < WIDEST_OBJECT * odds.shape[1]
        objects = [(labels == label) & cells for label in range(1, count) if is_narrow[label]]
        return cls(cells, [own for own in objects if own.sum() >= SMALLEST_OBJECT_CELLS])


def share_kept(sure: Sequence[Sure], masks: Iterable[Mask]) -> float:
    """What the masks call neither water nor sky: by area or by object, whichever is less."""
    kept_cells, kept_objects = 0, []
    for seen, mask in zip(sure, masks, strict=True):
        cells = cv2.resize(mask, seen.cells.shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT)
        is_kept = ~np.isin(cells, (WATER, SKY))
        kept_cells += is_kept[seen.cells].sum()
        kept_objects += [is_kept[own].any() for own in seen.objects]
    all_cells = sum(seen.cells.sum() for seen in sure)
    by_area = kept_cells / all_cells if all_cells else 1
    by_object = np.mean(kept_objects) if len(kept_objects) >= MIN_OBJECTS else 1
    return float(min(by_area, by_object))
