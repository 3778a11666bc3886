"""Help with setting up a corridor: the horizon, a landmark check, and what the camera can see."""

import math

import numpy as np

from core.classes import SKY, WATER
from core.corridor.geometry import Geometry
from core.errors import InputError
from core.fitting import robust_line
from core.obstacles import SMALL_OBJECT
from core.vision.evidence import REFERENCE_PX, Evidence

MAX_RANGE_DOUBT = 0.25


def propose_horizon(evidence: Evidence) -> tuple[float, float]:
    """Horizon and roll. Sky on water is the true horizon; a shoreline lies a little below it."""
    height, width = evidence.shape_hw
    mask = evidence.mask((width, height))
    is_water = mask == WATER
    columns, tops = np.flatnonzero(is_water.any(axis=0)), is_water.argmax(axis=0)
    columns = columns[tops[columns] > 2]
    open_sea = columns[mask[(tops[columns] - 3).clip(0), columns] == SKY]
    columns = (open_sea if len(open_sea) > width / 4 else columns)[::4]
    if len(columns) < width / 16:
        raise InputError("No horizon is in view. Set it by hand, and check it with a landmark.")
    slope, middle_row = robust_line(columns + 0.5 - width / 2, tops[columns])
    roll_deg = float(np.clip(np.degrees(np.arctan(slope)), -20, 20))
    return round(middle_row / height, 3), round(roll_deg, 1)


def landmark_range_m(geometry: Geometry, x: float, y: float) -> tuple[float, float, float]:
    """Least, likely and greatest range of a waterline at that place in the frame."""
    least, likely, most = map(float, geometry.ranges_m(geometry.angles(x, y)[1]))
    return least, likely, most


def smallest_object_m(geometry: Geometry, frame_width_px: int) -> float:
    share = SMALL_OBJECT * max(1.0, REFERENCE_PX / 2 / frame_width_px)
    return share * geometry.corridor.length_m / geometry.camera.focal


def mounting_warning(geometry: Geometry) -> str | None:
    corridor = geometry.corridor
    least_m = float(geometry.ranges_m(math.atan2(corridor.camera_height_m, corridor.length_m))[0])
    doubt = corridor.length_m / max(least_m, 0.1) - 1
    if doubt <= MAX_RANGE_DOUBT:
        return None
    return (
        f"The camera is too low for {corridor.length_m:.0f} m: ranges there are uncertain by "
        f"{doubt:.0%}, so things well beyond will hold a launch. Raise it, or shorten the corridor."
    )
