"""From bodies in the picture to things on the water: how far each is, and what it blocks."""

import math
from dataclasses import replace

import numpy as np

from core.classes import WATER, Array
from core.corridor.bodies import Body, find_bodies, greatest_per_column
from core.corridor.geometry import Geometry
from core.obstacles import Obstacle
from core.vision.evidence import Evidence
from core.vision.findings import Thing, describe

ALOFT_DEG = 0.6  # A lower edge this far above the horizon is not a waterline.
HORIZON_SLACK = 0.03  # Of the frame's height.


def in_corridor(
    evidence: Evidence, geometry: Geometry, *, ignored: Array, window: Array
) -> list[Thing]:
    """Everything in view. What is in the pixels of `window` is in the way too, at any range."""
    things = []
    # Zones are cut out only now: a mast that rises from one still stands on its waterline.
    for whole in find_bodies(evidence, evidence.marked, geometry):
        body = whole.part(~ignored[whole.rows, whole.columns])
        if len(body.rows):
            things.append(_as_thing(body, evidence, geometry, window))
    return things


def _as_thing(body: Body, evidence: Evidence, geometry: Geometry, window: Array) -> Thing:
    # A column's lowest pixel is the first to come under the ceiling.
    lowest_rows = greatest_per_column(body.rows, body.columns)
    lowest = body.part(body.rows == lowest_rows[body.columns])
    bearing, least_m, is_low = _place(lowest, geometry, evidence.shape_hw)
    is_inside = geometry.contains(bearing, least_m, geometry.corridor.heading_deg) & is_low
    in_the_way = np.isin(body.columns, lowest.columns[is_inside], kind="table")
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


def horizon_is_too_low(evidence: Evidence, geometry: Geometry) -> bool:
    """Water above the set horizon means that every range is too long."""
    classes = evidence.cell_classes
    height, width = classes.shape
    horizon = geometry.camera.horizon_at((np.arange(width) + 0.5) / width)
    above = (np.arange(height)[:, None] + 0.5) / height < horizon - HORIZON_SLACK
    return bool(((classes == WATER) & above).any(axis=0).mean() > 0.4)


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
