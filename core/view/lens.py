"""A camera's field of view and horizon: from a list, or from landmarks at known distances."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.classes import Array
from core.corridor.geometry import Geometry
from core.errors import InputError
from core.rules import Corridor

# Across the frame, in degrees. Network cameras of one focal length differ by a tenth or so.
COMMON_CAMERAS = {
    "Raspberry Pi Camera 2": 62.0,
    "Raspberry Pi Camera 3": 66.0,
    "Raspberry Pi Camera 3 Wide": 102.0,
    "Logitech C920 webcam": 70.0,
    "Network camera, 2.8 mm lens": 105.0,
    "Network camera, 4 mm lens": 85.0,
    "Network camera, 6 mm lens": 54.0,
    "Network camera, 12 mm lens": 26.0,
}
FIELDS_OF_VIEW_DEG = (10.0, 130.0)
TAP_ERROR = 0.002  # Of the frame's height: about a pixel on the page.
LEAST_RATIO = 1.3  # Of the farthest landmark's distance to the nearest's.


@dataclass(frozen=True)
class KnownPoint:
    """Where something meets the water, in fractions of the frame."""

    x: float
    y: float
    distance_m: float


@dataclass(frozen=True)
class Solution:
    corridor: Corridor
    error_m: float  # What may be left, at the corridor's far end.


def ranges_m(corridor: Corridor, aspect: float, points: Sequence[KnownPoint]) -> Array:
    geometry = Geometry(corridor, aspect)
    _, dip = geometry.angles([point.x for point in points], [point.y for point in points])
    return geometry.ranges_m(dip)[1]


def solve(corridor: Corridor, aspect: float, points: Sequence[KnownPoint]) -> Solution:
    """The horizon and the field of view that fit best. The height and the roll are kept."""
    distances_m = np.array([point.distance_m for point in points])
    if len(points) < 2 or distances_m.max() < LEAST_RATIO * distances_m.min():
        raise InputError("This needs two landmarks, one of them at least a third farther away.")
    best = _best_fit(corridor, aspect, points)
    if not FIELDS_OF_VIEW_DEG[0] + 1 < best.fov_deg < FIELDS_OF_VIEW_DEG[1] - 1:
        raise InputError("No lens fits these landmarks. Check their distances and the height.")
    misfit = np.abs(ranges_m(best, aspect, points) / distances_m - 1).max()
    # Two landmarks always fit, so also see what a slip of the finger would have changed.
    x, y = Geometry(best, aspect).camera.project((0, best.length_m, 0))
    far_end = [KnownPoint(x, y, best.length_m)]
    slips_m = []
    for slipped in points:
        nudged = [replace(p, y=p.y + TAP_ERROR) if p is slipped else p for p in points]
        slips_m.append(
            ranges_m(_best_fit(corridor, aspect, nudged), aspect, far_end)[0] - best.length_m
        )
    return Solution(best, round(float(np.linalg.norm([*slips_m, misfit * best.length_m])), 1))


def _best_fit(corridor: Corridor, aspect: float, points: Sequence[KnownPoint]) -> Corridor:
    true_dips = np.arctan2(corridor.camera_height_m, [point.distance_m for point in points])
    places = [point.x for point in points], [point.y for point in points]

    def fit_for(fov_deg: float) -> tuple[float, Corridor]:
        """Moving the horizon changes all the dips nearly alike, so a few steps find it."""
        tried = replace(corridor, fov_deg=round(fov_deg, 2))
        for _ in range(4):
            geometry = Geometry(tried, aspect)
            errors = (geometry.angles(*places)[1] - true_dips) * geometry.camera.focal / aspect
            horizon = float(np.clip(tried.horizon + errors.mean(), -1, 1))
            tried = replace(tried, horizon=round(horizon, 4))
        return float(errors.std()), tried

    low, high = FIELDS_OF_VIEW_DEG
    for _ in range(3):  # Each round looks closer, round the best of the last.
        step = (high - low) / 16
        _, best = min(map(fit_for, np.linspace(low, high, 17).tolist()), key=lambda fit: fit[0])
        low, high = max(low, best.fov_deg - step), min(high, best.fov_deg + step)
    return replace(best, fov_deg=round(best.fov_deg, 1))
