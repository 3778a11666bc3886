"""Find the line where the water ends, to within a pixel."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from core.classes import SKY, WATER, Array, Mask
from core.fitting import robust_line
from core.vision.evidence import CELL_PX

BLOCKS = 16  # Across the frame. Each says where it sees the line.
SEARCH_PX = 10  # Above and below the edge of the network's water.
FAINTEST_STEP = 1.5  # Grey levels from one row to the next.
AGREEMENT_PX = 1.6
LEAST_OPEN, MOST_BLOCKS = 3, 9  # That must agree: on open sea, and along a far shore.
STEEPEST_DEG, STEEPEST_SHORE_DEG = 20, 1


@dataclass(frozen=True)
class Horizon:
    """A far shore, or the foot of a fog bank, is found as well. Both lie below the true horizon."""

    level: float  # Where it crosses the frame's middle, as a fraction of the height from the top.
    roll_deg: float

    def rows(self, shape_hw: tuple[int, ...]) -> Array:
        """For each column."""
        from_middle = np.arange(shape_hw[1]) + 0.5 - shape_hw[1] / 2
        return self.level * shape_hw[0] + from_middle * math.tan(math.radians(self.roll_deg))


def find_horizon(grey: Array, cell_classes: Mask) -> Horizon | None:
    """None unless a straight, sharp edge runs along the top of the water.

    Where sky lies straight on water, that part alone is used. Otherwise it is the far shore.
    """
    block_columns = ((np.arange(BLOCKS) + 0.5) * cell_classes.shape[1] / BLOCKS).astype(int)
    classes = cell_classes[:, block_columns]
    solid = cv2.erode((classes == WATER).view(np.uint8), np.ones((4, 1), np.uint8), anchor=(0, 0))
    tops = solid.argmax(axis=0)
    has_top = tops > 0
    is_open = has_top & (classes[np.maximum(tops - 2, 0), np.arange(BLOCKS)] == SKY)
    for blocks, needed in ((is_open, max(LEAST_OPEN, 0.7 * is_open.sum())), (has_top, MOST_BLOCKS)):
        if blocks.sum() >= needed:
            rough = robust_line((block_columns[blocks] + 0.5) * CELL_PX, tops[blocks] * CELL_PX)
            found = _edge_along(grey, rough, blocks, needed=needed, search_px=SEARCH_PX)
            if found is None:
                continue
            is_long_and_open = blocks is is_open and blocks.sum() >= MOST_BLOCKS
            if is_long_and_open or abs(found.roll_deg) <= STEEPEST_SHORE_DEG:
                return found
            # A shore may slope because one end is nearer, and a short line says little of roll.
            highest_row = found.rows(grey.shape)[block_columns[blocks] * CELL_PX].min()
            return Horizon(round(float(highest_row) / len(grey), 4), 0.0)
    return None


def shows_edge_at(grey: Array, line: Horizon) -> bool:
    """Whether the picture has a straight, sharp edge on that line."""
    rows, every = line.rows(grey.shape), np.ones(BLOCKS, bool)
    rough = (rows[1] - rows[0], rows[0])
    found = _edge_along(grey, rough, every, needed=MOST_BLOCKS, search_px=SEARCH_PX // 2)
    return found is not None and abs(found.level - line.level) * len(grey) < SEARCH_PX // 2 - 1.5


def _edge_along(
    grey: Array, rough: tuple[float, float], blocks: Array, *, needed: float, search_px: int
) -> Horizon | None:
    """`rough` is a line's slope and its row at the left edge. `needed` of the blocks must agree."""
    (slope, first_row), (height, width) = rough, grey.shape
    # A strip along the rough line, in which that line is level.
    along = np.array([[1, 0, 0], [slope, 1, first_row - search_px]], float)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    strip = cv2.warpAffine(
        grey, along, (width, 2 * search_px + 1), None, flags, cv2.BORDER_REPLICATE
    )
    means = cv2.resize(strip.astype("f"), (BLOCKS, len(strip)), interpolation=cv2.INTER_AREA)
    steps = np.abs(means[2:] - means[:-2]) / 2
    is_sharp = blocks & (steps.max(axis=0) >= FAINTEST_STEP)
    if is_sharp.sum() < needed:
        return None
    columns = ((np.arange(BLOCKS) + 0.5) * width / BLOCKS)[is_sharp]
    rows = first_row + slope * columns + steps.argmax(axis=0)[is_sharp] + 1.5 - search_px
    slope, middle_row = robust_line(columns - width / 2, rows)
    agrees = np.abs(rows - middle_row - slope * (columns - width / 2)) <= AGREEMENT_PX
    roll_deg = math.degrees(math.atan(slope))
    if agrees.sum() < needed or abs(roll_deg) > STEEPEST_DEG:
        return None
    return Horizon(round(middle_row / height, 4), round(roll_deg, 2))
