"""From bodies in the picture to things on the water: how far each is, and what it blocks."""

import math
from dataclasses import replace

import numpy as np

from core.classes import Array
from core.corridor.bodies import Body, find_bodies, greatest_per_column, true_size_px
from core.corridor.geometry import Geometry
from core.obstacles import Obstacle
from core.vision.evidence import Evidence
from core.vision.findings import Thing, describe, is_sharp, with_margin

ALOFT_DEG = 0.6  # A lower edge this far above the horizon is not a waterline.
LYING_DOWN = 3  # A person afloat is lower than a head, but more than this many times as long.
ALOFT_ODDS = 3.5  # Hazy hills come near this.
FOOT_PX = 3
WIDEST_FAT_PX = 14  # How far a coarse look's outline may run outside a thing.


def in_corridor(
    evidence: Evidence,
    marked: Array,
    geometry: Geometry,
    *,
    ignored: Array,
    window: Array,
    scenery: Array | None = None,
) -> list[Thing]:
    """Everything in view that could be hit. What is in the pixels of `window` is in the way too,
    whatever its range and size."""
    things = []
    for whole in find_bodies(evidence, marked, geometry):
        if not window[whole.rows, whole.columns].any():
            whole = _without_clouds(whole, evidence, geometry)
            if not len(whole.rows):
                continue
            if _is_a_speck(whole, evidence, geometry) and not _is_cut_off(whole, scenery):
                continue
        if scenery is not None:
            _stand_on_scenery(whole, scenery)
        # Zones are cut out only now: a mast that rises from one still stands on its waterline.
        body = whole.part(~ignored[whole.rows, whole.columns])
        if len(body.rows):
            things.append(_as_thing(body, evidence, geometry, window))
    return things


def _without_clouds(body: Body, evidence: Evidence, geometry: Geometry) -> Body:
    """What has no waterline is a wire or a bridge only if it is plain and sharp."""
    if body.feet.min() > geometry.camera.horizon_at([0, 1]).max() * evidence.shape_hw[0]:
        return body
    horizon_rows = (
        geometry.camera.horizon_at(body.columns / evidence.shape_hw[1]) * evidence.shape_hw[0]
    )
    # One metre across at one metre's range is one radian.
    aloft_px = math.radians(ALOFT_DEG) * geometry.px_a_metre(1, evidence.shape_hw[1])
    is_aloft = body.feet < horizon_rows - aloft_px / 2
    rows, columns = body.rows[is_aloft], body.columns[is_aloft]
    is_plain = len(rows) and evidence.odds[rows, columns].max() >= ALOFT_ODDS
    return body if is_plain and is_sharp(evidence.grey, rows, columns) else body.part(~is_aloft)


def _is_a_speck(body: Body, evidence: Evidence, geometry: Geometry) -> bool:
    """Too small to hit, even at the greatest range that it may have."""
    height, width = evidence.shape_hw
    _, dip = geometry.angles_of_pixels(body.feet.min(), body.columns[0], (height, width))
    most_m = float(geometry.ranges_m(dip)[2])
    if body.rows.max() >= height - 2 or math.isinf(most_m):
        return False  # There is no telling how large it is.
    lowest_px = geometry.corridor.smallest_m * geometry.px_a_metre(most_m, width)
    if np.ptp(body.rows) > lowest_px + 2 * WIDEST_FAT_PX or lowest_px < 2:
        return False
    tall_px, wide_px = true_size_px(body, evidence)
    return bool(tall_px < lowest_px and wide_px < LYING_DOWN * lowest_px)


def _is_cut_off(body: Body, scenery: Array | None) -> bool:
    """What touches scenery may go on inside it, so it may be larger than it looks."""
    if scenery is None:
        return False
    top, left = max(0, body.rows.min() - 1), max(0, body.columns.min() - 1)
    around = scenery[top : body.rows.max() + 2, left : body.columns.max() + 2]
    return bool(with_margin(around, 1)[body.rows - top, body.columns - left].any())


def _stand_on_scenery(body: Body, scenery: Array) -> None:
    """In place. What rises from scenery has its foot hidden, and may be as near as the scenery."""
    foot = int(body.rows.max())
    columns = np.unique(body.columns[body.rows > foot - FOOT_PX])
    under = scenery[foot + 1 :, columns]
    has_scenery_under = under[:FOOT_PX].any(axis=0)
    if len(under) > FOOT_PX and has_scenery_under.mean() > 0.5:
        is_open = ~under[FOOT_PX:, has_scenery_under]
        depths_px = np.where(is_open.any(axis=0), is_open.argmax(axis=0), len(is_open))
        body.feet = np.maximum(body.feet, foot + FOOT_PX + int(np.median(depths_px)))


def _as_thing(body: Body, evidence: Evidence, geometry: Geometry, window: Array) -> Thing:
    # A column's lowest pixel is the first to come under the ceiling.
    lowest_rows = greatest_per_column(body.rows, body.columns)
    lowest = body.part(body.rows == lowest_rows[body.columns])
    bearing, least_m, is_low = _place(lowest, geometry, evidence.shape_hw)
    is_inside = geometry.contains(bearing, least_m, geometry.corridor.heading_deg) & is_low
    is_column_inside = np.zeros(evidence.shape_hw[1], bool)
    is_column_inside[lowest.columns[is_inside]] = True
    in_the_way = is_column_inside[body.columns]
    thing = describe(
        evidence, body.rows, body.columns, in_the_way | window[body.rows, body.columns]
    )
    headings = geometry.headings_in_view
    blocks = (geometry.contains(bearing, least_m, headings[:, None]) & is_low).any(axis=1)
    return replace(
        thing,
        obstacle=_measured(thing.obstacle, body, geometry, evidence.shape_hw),
        blocked_headings=frozenset(headings[blocks].tolist()),
    )


def _place(body: Body, geometry: Geometry, shape_hw: tuple[int, int]) -> tuple[Array, Array, Array]:
    """Of each pixel: its bearing, its least possible range, and whether it is under the ceiling."""
    bearing, dip = geometry.angles_of_pixels(body.rows, body.columns, shape_hw)
    _, foot_dip = geometry.angles_of_pixels(body.feet, body.columns, shape_hw)
    least_m = geometry.ranges_m(foot_dip)[0]
    height_m = geometry.corridor.camera_height_m - np.minimum(least_m, 1e9) * np.tan(dip)
    is_low = height_m <= geometry.ceiling_m(least_m)
    # A wire, a bridge or a masthead shows no waterline. It is taken to be a third of the way out.
    is_aloft = foot_dip < -math.radians(ALOFT_DEG)
    least_m[is_aloft] = geometry.corridor.length_m / 3
    least_m[body.feet >= shape_hw[0] - 2] = 0  # Its hull is somewhere below the frame.
    return bearing, least_m, is_low | is_aloft


def _measured(
    obstacle: Obstacle, body: Body, geometry: Geometry, shape_hw: tuple[int, int]
) -> Obstacle:
    middle = (obstacle.left + obstacle.right) / 2
    bearing, _ = geometry.angles(middle, obstacle.bottom)
    obstacle = replace(obstacle, bearing_deg=round(math.degrees(bearing), 1))
    nearest = np.argmax(body.feet)
    foot = body.feet[nearest]
    _, dip = geometry.angles_of_pixels(foot, body.columns[nearest], shape_hw)
    least_m, range_m, most_m = map(float, geometry.ranges_m(dip))
    if foot >= shape_hw[0] - 2 or math.isinf(range_m):
        return obstacle
    _, top_dip = geometry.angles(middle, obstacle.top)
    return replace(
        obstacle,
        range_m=round(range_m, 1),
        range_min_m=round(least_m, 1),
        range_max_m=round(most_m, 1) if math.isfinite(most_m) else None,
        height_m=round(geometry.corridor.camera_height_m - range_m * math.tan(top_dip), 1),
    )
