"""Tell scenery from what stands in the way: once in a survey, and then in each frame."""

from collections.abc import Sequence

import cv2
import numpy as np

from core.classes import SKY, Array
from core.corridor.geometry import Geometry
from core.fitting import median
from core.rules import Window
from core.view.aim import View
from core.view.survey import Fixture, FixtureKind, Scenery
from core.vision.evidence import DOUBT, Evidence
from core.vision.findings import contrast_with, is_sharp, pieces, with_margin

USUAL_SHARE = 0.5  # Of the survey's frames, in which scenery is an obstacle.
SOMETIMES = 0.1
SWAY_PX = 32  # What is seen now and then this near the foreshore is its plants, in the wind.
MARGIN_PX = 3
COARSE_RIM_PX = 8
SMALLEST_FIXTURE_PX = 30
MOST_FIXTURES = 250
FAR_PX = 12  # What is this near the horizon is too far off to matter.
SIDE = 0.2  # Of the width. What comes in no farther than this from a side is shore.
SHORTEST_SPAN = 0.1  # Of the frame's width, for a wire.
# Within this many pixels of scenery, a thing must show a block that differs from the water.
FRINGE_PX, SOLID_CONTRAST = 16, 15
# Under these odds the block must be larger, or a flower or a leaf would pass for a head.
FRINGE_ODDS, SOLID_HW, FAINT_SOLID_HW = 1.0, (3, 4), (5, 5)


def learn_scenery(
    odds: Sequence[Array], coarse_odds: Sequence[Array], view: View, geometry: Geometry | None
) -> Scenery:
    """Land is learned. What stands on the water within reach, or hangs over it, is a fixture.

    Each frame has a map of odds from a close look, and one from a coarse look.
    """
    shape_hw = (odds[0].shape[0], odds[0].shape[1])
    share, coarse_share = (
        np.mean([each > DOUBT for each in maps], axis=0) for maps in (odds, coarse_odds)
    )
    is_ever = np.maximum(share, coarse_share) > SOMETIMES
    is_usual = (share >= USUAL_SHARE) & ~view.captions & ~view.housing
    is_near = _within_reach(view, geometry, shape_hw)
    # Cut where the reach ends, a boat is apart from the far shore that its mast stands before.
    foreshore, on_water = _sort_near_things(is_usual & is_near, is_ever & is_near, geometry)
    # The far shore's own edge may reach a little past the cut.
    is_well_inside = ~with_margin(~is_near, 2 * MARGIN_PX)
    on_water = [piece for piece in on_water if is_well_inside[piece].any()]
    on_water = [_with_its_rigging(rows, columns, is_usual & ~is_near) for rows, columns in on_water]
    found = [(FixtureKind.ON_WATER, piece) for piece in on_water]
    found += [(FixtureKind.OVERHEAD, piece) for piece in _overhead(is_usual & ~is_near, view)]

    numbers, fixtures = np.zeros(shape_hw, np.uint8), []
    for number, (kind, (rows, columns)) in enumerate(found[:MOST_FIXTURES], 1):
        own = np.zeros(shape_hw, bool)
        own[rows, columns] = True
        own |= is_ever & with_margin(own, COARSE_RIM_PX)
        numbers[with_margin(own, MARGIN_PX) & (numbers == 0)] = number
        fixtures.append(Fixture(number, kind, _box(rows, columns, shape_hw)))
    land = with_margin(foreshore | (is_usual & ~is_near), MARGIN_PX) & (numbers == 0)
    return Scenery(land, numbers, tuple(fixtures))


def _within_reach(view: View, geometry: Geometry | None, shape_hw: tuple[int, int]) -> Array:
    """Nearly all the water: the corridor may be turned or lengthened after the survey."""
    rows, columns = np.indices(shape_hw, sparse=True)
    horizon_rows = view.horizon.rows(shape_hw) if view.horizon else np.full(shape_hw[1], -np.inf)
    if geometry and not view.horizon:
        horizon_rows = geometry.camera.horizon_at(columns[0] / shape_hw[1]) * shape_hw[0]
    is_near = rows > horizon_rows + FAR_PX
    return np.asarray(
        is_near | with_margin(geometry.footprint(shape_hw), MARGIN_PX) if geometry else is_near
    )


def _sort_near_things(
    is_usual: Array, is_ever: Array, geometry: Geometry | None
) -> tuple[Array, list[tuple[Array, Array]]]:
    """The shore, and the pieces that stand on open water."""
    height, width = is_usual.shape
    in_the_way = geometry.footprint(is_usual.shape) if geometry else np.zeros_like(is_usual)
    in_the_way[:, round(SIDE * width) : round((1 - SIDE) * width)] = True
    shore, others = np.zeros_like(is_usual), []
    for rows, columns in pieces(is_usual):
        is_foreshore = rows.max() >= height - 2 * MARGIN_PX
        is_at_a_side = columns.min() == 0 or columns.max() == width - 1
        if is_foreshore or (is_at_a_side and not in_the_way[rows, columns].any()):
            shore[rows, columns] = True
        elif len(rows) >= SMALLEST_FIXTURE_PX:
            others.append((rows, columns))
    # Plants sway, and their tops are often found apart from their feet.
    _, labels = cv2.connectedComponents(with_margin(is_ever, MARGIN_PX).view(np.uint8))
    plants = is_ever & with_margin(shore, SWAY_PX) & np.isin(labels, np.unique(labels[shore]))
    on_water = [piece for piece in others if not plants[piece].all()]
    return shore | plants, on_water


def _with_its_rigging(rows: Array, columns: Array, is_far: Array) -> tuple[Array, Array]:
    """Also what rises straight from it, out of the rows that are within reach."""
    top_columns = columns[is_far[np.maximum(rows - 1, 0), columns]]
    above = np.zeros_like(is_far)
    above[: rows.max(), top_columns] = is_far[: rows.max(), top_columns]
    more_rows, more_columns = np.nonzero(above)
    return np.append(rows, more_rows), np.append(columns, more_columns)


def _overhead(is_far: Array, view: View) -> list[tuple[Array, Array]]:
    """What is long and sharp, with sky under it. Clouds and hazy hills are soft."""
    is_sky = cv2.resize((view.classes == SKY).view(np.uint8), is_far.shape[::-1]).view(bool)
    has_sky_under = np.logical_or.accumulate((is_sky & ~is_far)[::-1], axis=0)[::-1]
    grey = cv2.cvtColor(view.picture, cv2.COLOR_RGB2GRAY)
    # A thin wire is found in pieces.
    joined = cv2.morphologyEx(
        (is_far & has_sky_under).view(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 41), np.uint8)
    )
    return [
        (rows, columns)
        for rows, columns in pieces(joined.view(bool))
        if np.ptp(columns) > SHORTEST_SPAN * is_far.shape[1] and is_sharp(grey, rows, columns)
    ]


def _box(rows: Array, columns: Array, shape_hw: tuple[int, int]) -> Window:
    height, width = shape_hw
    sides = (
        columns.min() / width,
        rows.min() / height,
        (columns.max() + 1) / width,
        (rows.max() + 1) / height,
    )
    return Window(*(round(float(side), 4) for side in sides))


def what_is_new(evidence: Evidence, excused: Array) -> Array:
    """The marked pixels that scenery does not explain."""
    new = evidence.marked & ~excused
    for rows, columns in pieces(new):
        if _is_fringe(rows, columns, evidence, excused):
            new[rows, columns] = False
    return new


def _is_fringe(rows: Array, columns: Array, evidence: Evidence, excused: Array) -> bool:
    """It keeps close to scenery and shows nothing solid: a wider outline, or a grown stalk."""
    top, left = max(0, rows.min() - FRINGE_PX), max(0, columns.min() - FRINGE_PX)
    area = np.s_[top : rows.max() + FRINGE_PX + 1, left : columns.max() + FRINGE_PX + 1]
    rows, columns = rows - top, columns - left
    if not excused[area].any() or not with_margin(excused[area], FRINGE_PX)[rows, columns].all():
        return False
    picture, is_open = evidence.rgb[area], ~excused[area]
    water = median(picture[is_open])
    shows = np.zeros(is_open.shape, np.uint8)
    shows[rows, columns] = contrast_with(water, picture[rows, columns]) > SOLID_CONTRAST
    is_faint = evidence.odds[area][rows, columns].max() < FRINGE_ODDS
    block = np.ones(FAINT_SOLID_HW if is_faint else SOLID_HW, np.uint8)
    return not cv2.erode(shows, block, borderValue=(0,)).any()
