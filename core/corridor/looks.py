"""Where to look along a corridor, and how finely: its geometry says how small a thing can be."""

import math

import cv2
import numpy as np

from core.classes import Array
from core.corridor.geometry import Geometry
from core.rules import Corridor
from core.vision.evidence import REFERENCE_PX, odds_of
from core.vision.first_look import FINE_PX, FirstLook

# A look is fine enough where a swimmer's head is this many of its pixels across.
HEAD_M, HEAD_PX = 0.25, 5.0
COARSE_PX = REFERENCE_PX // 2
FINEST_PX = 2 * FINE_PX
# With a swimmer's head under this many pixels of the camera's, not even a dinghy can be relied on.
LEAST_HEAD_PX = 1.0
BEYOND = 1.3  # Corridor lengths. What is this far may yet be inside, by tide and horizon error.
BESIDE_M = 2.0
OVER_HORIZON_CELLS = 4


def finest_look_px(corridor: Corridor | None) -> int:
    """The length of the most detailed frame that a check can make use of."""
    if corridor is None:
        return FINE_PX
    needed_px = _frame_px_for(corridor.length_m, Geometry(corridor, 1))
    return FINE_PX if needed_px <= 1.25 * FINE_PX else FINEST_PX


def has_too_few_pixels(geometry: Geometry, frame_width_px: int) -> bool:
    return HEAD_M * geometry.px_a_metre(geometry.corridor.length_m, frame_width_px) < LEAST_HEAD_PX


def _frame_px_for(range_m: float, geometry: Geometry) -> float:
    return HEAD_PX / HEAD_M / geometry.px_a_metre(range_m, 1)


def _range_m_for(frame_px: float, geometry: Geometry) -> float:
    return frame_px / _frame_px_for(1, geometry)


def look_along(first: FirstLook, geometry: Geometry, scenery: Array) -> None:
    """Fine at the far end, coarse nearby, and in the sky only over a hull.

    The water to both sides is looked at too, for what approaches and for other headings.
    `scenery` are the cells in which nothing is a hull.
    """
    height, width = first.logits.shape[:2]
    across, length_m = slice(0, width), geometry.corridor.length_m
    horizon = geometry.camera.horizon_at([0, 1]).min() * height
    top = int(np.clip(horizon - OVER_HORIZON_CELLS, 0, height))
    near = _rows_at(_range_m_for(COARSE_PX, geometry), geometry, height).stop
    first.at(slice(top, near), across, frame_px=REFERENCE_PX)
    first.at(slice(near, height), across, frame_px=COARSE_PX)

    far_row = _rows_at(BEYOND * length_m, geometry, height).start
    fine_from_m = _range_m_for(REFERENCE_PX, geometry)
    has_more_detail = max(first.original.shape[:2]) > 1.2 * REFERENCE_PX
    if length_m > fine_from_m and has_more_detail:
        far_end = _far_end(geometry, fine_from_m, (height, width))
        first.at(*far_end, frame_px=min(_frame_px_for(length_m, geometry), FINEST_PX))
    for columns in _under_masts((odds_of(first.logits) > 0) & ~scenery, top, far_row):
        first.at(slice(0, top), columns, frame_px=REFERENCE_PX)


def _rows_at(range_m: float, geometry: Geometry, height: int) -> slice:
    """The rows that a line across the water, that far ahead, runs through."""
    side_m = range_m * math.tan(math.radians(geometry.corridor.fov_deg / 2))
    ends = geometry.camera.project([(-side_m, range_m, 0), (side_m, range_m, 0)])
    return _span(np.nan_to_num(ends[:, 1], nan=1), height)


def _far_end(geometry: Geometry, from_m: float, cells_hw: tuple[int, int]) -> tuple[slice, slice]:
    corridor = geometry.corridor
    half_m = corridor.width_m / 2 + BESIDE_M
    along_m = [from_m, from_m, BEYOND * corridor.length_m, BEYOND * corridor.length_m]
    corners = geometry.on_plan([-half_m, half_m] * 2, along_m, corridor.heading_deg)
    x, y = np.nan_to_num(geometry.camera.project(corners)).T
    return _span(y, cells_hw[0]), _span(x, cells_hw[1])


def _span(fractions: Array, size: int) -> slice:
    first, last = np.clip([fractions.min() * size - 1, fractions.max() * size + 1], 0, size)
    return slice(int(first), math.ceil(last))


def _under_masts(is_obstacle: Array, top: int, far_row: int) -> list[slice]:
    """The columns of sky into which something that stands near enough may reach."""
    if not 0 < top < far_row < len(is_obstacle):
        return []
    _, labels = cv2.connectedComponents(is_obstacle[top:].astype(np.uint8))
    rising = np.unique(labels[0])
    has_hull = np.isin(labels[far_row - top], rising[rising > 0])
    # A mast may lean as far as it is tall.
    reach = cv2.dilate(has_hull[None].view(np.uint8), np.ones((1, top // 2 * 2 + 1), np.uint8))[0]
    edges = np.flatnonzero(np.diff(reach, prepend=0, append=0))
    return [slice(start, end) for start, end in edges.reshape(-1, 2).tolist()]
