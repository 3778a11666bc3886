"""From a map of odds to things, and those that stand in a window."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from core.classes import OBSTACLE, UNKNOWN, Array
from core.fitting import median
from core.obstacles import Obstacle
from core.rules import Window, Zone
from core.vision.evidence import CELL_PX, DOUBT, Evidence

EDGE = 0.01  # Of the frame.
CRISP_EDGE = 24  # What a line one pixel wide and 12 grey levels dark gives.


@dataclass(frozen=True, eq=False)
class Thing:
    """An obstacle, or a faint sign of one, with what a verdict needs to know of it."""

    obstacle: Obstacle
    odds: float  # The highest in the part that is in the way, or in all of it if none is.
    # Its pixels in the way: all of them, the doubtful ones, and those that are an obstacle.
    marked_px: int
    doubtful_px: int
    obstacle_px: int
    is_veil: bool  # Something on the lens, and not on the water.
    may_leave: bool = False  # It is at the edge of what is looked at.
    blocked_headings: frozenset[float] = frozenset()


def covered_by(zones: Sequence[Zone], shape_hw: tuple[int, ...]) -> Array:
    covered = np.zeros(shape_hw[:2], bool)
    for zone in zones:
        if isinstance(zone, Window):
            covered[zone.slices(shape_hw)] = True
        else:
            corners = np.multiply(zone.points, (shape_hw[1], shape_hw[0])) - 0.5
            cv2.fillPoly(covered.view(np.uint8), [(corners * 16).astype(np.int32)], (1,), shift=4)
    return covered


def with_margin(cells: Array, margin: int = 2) -> Array:
    return cv2.dilate(cells.view(np.uint8), np.ones((2 * margin + 1,) * 2, np.uint8)).view(bool)


def places_of(marked: Array) -> tuple[Array, Array]:
    """Rows and columns, as `np.nonzero` gives them, in a fraction of its time."""
    rows, columns = np.divmod(np.flatnonzero(marked), marked.shape[1])
    return rows, columns


def pieces(suspect: Array) -> list[tuple[Array, Array]]:
    """Rows and columns of each connected piece, the largest first."""
    # Tracing outlines costs a tenth of labelling every pixel, when few are marked.
    outlines, family = cv2.findContours(
        suspect.view(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE
    )
    parents = family[0, :, 3] if outlines else ()
    # An outline with a parent is the rim of a hole.
    outer = (outline for outline, parent in zip(outlines, parents, strict=True) if parent < 0)
    found = [_piece_inside(outline, suspect) for outline in outer]
    return sorted(found, key=lambda piece: (-len(piece[0]), piece[0][0], piece[1][0]))


def _piece_inside(outline: Array, suspect: Array) -> tuple[Array, Array]:
    left, top, width, height = cv2.boundingRect(outline)
    box = suspect[top : top + height, left : left + width].astype(np.uint8)
    # Other pieces may reach into the box, so this one is given a value of its own.
    x, y = outline[0, 0].tolist()
    cv2.floodFill(box, None, (x - left, y - top), (2,), flags=8)
    rows, columns = places_of(box == 2)
    return rows + top, columns + left


def describe(evidence: Evidence, rows: Array, columns: Array, in_the_way: Array) -> Thing:
    """`in_the_way` says which of those pixels are."""
    height, width = evidence.shape_hw
    odds = evidence.odds[rows, columns]
    blocking = odds[in_the_way]
    obstacle = Obstacle(
        left=round(int(columns.min()) / width, 4),
        top=round(int(rows.min()) / height, 4),
        right=round(int(columns.max() + 1) / width, 4),
        bottom=round(int(rows.max() + 1) / height, 4),
        pixels=int(np.count_nonzero(odds > 0)),
        confidence=round(1 / (1 + math.exp(-odds.max())), 3),
        blocking=bool(len(blocking)),
    )
    # One pixel in each cell's worth is enough to tell what it is made of.
    every = slice(None, None, CELL_PX**2 + 1)
    classes = evidence.cell_classes[rows[every] // CELL_PX, columns[every] // CELL_PX]
    return Thing(
        obstacle,
        odds=float((blocking if len(blocking) else odds).max()),
        marked_px=len(blocking),
        doubtful_px=int(np.count_nonzero(blocking > DOUBT)),
        obstacle_px=int(np.count_nonzero(blocking > 0)),
        is_veil=bool(
            np.count_nonzero(classes == UNKNOWN) > 10 * np.count_nonzero(classes == OBSTACLE)
        ),
    )


def contrast_with(colour: Array, pixels: Array) -> Array:
    """How far each pixel is from that colour, in the channel where it is farthest."""
    gaps = np.abs(pixels - colour)
    return np.asarray(np.maximum(np.maximum(gaps[..., 0], gaps[..., 1]), gaps[..., 2]))


def is_sharp(grey: Array, rows: Array, columns: Array) -> bool:
    """Whether most columns of those pixels have a crisp edge, as clouds and far hills do not."""
    top, left = max(0, rows.min() - CELL_PX), columns.min()
    part = grey[top : rows.max() + CELL_PX + 1, left : columns.max() + 1]
    edges = cv2.convertScaleAbs(cv2.Laplacian(part, cv2.CV_16S))
    edges[[0, -1]] = 0  # Where the part is cut off, a slope looks like an edge.
    near_edges = cv2.dilate(edges, np.ones((2 * CELL_PX + 1, 3), np.uint8))
    sharpest = np.zeros(part.shape[1], np.uint8)
    np.maximum.at(sharpest, columns - left, near_edges[rows - top, columns - left])
    return bool(median(sharpest[np.unique(columns) - left]) >= CRISP_EDGE)


def is_soft(evidence: Evidence, thing: Thing) -> bool:
    box = thing.obstacle
    rows, columns = Window(box.left, box.top, box.right, box.bottom).slices(evidence.shape_hw)
    own_rows, own_columns = places_of(evidence.marked[rows, columns])
    return not is_sharp(evidence.grey, own_rows + rows.start, own_columns + columns.start)


def in_window(evidence: Evidence, marked: Array, window: Window) -> list[Thing]:
    down, across = window.slices(evidence.shape_hw)
    found = (
        describe(evidence, rows + down.start, columns + across.start, np.ones(len(rows), bool))
        for rows, columns in pieces(marked[down, across])
    )
    return [replace(thing, may_leave=_is_at_edge(thing.obstacle, window)) for thing in found]


def _is_at_edge(obstacle: Obstacle, window: Window) -> bool:
    gaps = (
        obstacle.left - window.left,
        obstacle.top - window.top,
        window.right - obstacle.right,
        window.bottom - obstacle.bottom,
    )
    return min(gaps) < EDGE
