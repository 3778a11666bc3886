"""How a thing on the water moves, from where it has been seen."""

import math
from collections import deque
from dataclasses import dataclass, field

import numpy as np

from core.classes import Array
from core.corridor.geometry import Geometry
from core.fitting import median, robust_line
from core.obstacles import Obstacle

HISTORY_S = 3.0
MIN_HISTORY_S = 0.35
MIN_SIGHTINGS = 3
MAX_SPEED_M_S = 25.0
MIN_SPEED_M_S = 0.25


@dataclass
class Motion:
    obstacle: Obstacle  # As it was last seen with a range.
    # Time, tangent of the left and right edge's bearing (NaN where cut off), distance ahead.
    sightings: deque[tuple[float, float, float, float]] = field(default_factory=deque)

    def see(self, obstacle: Obstacle, time_s: float, geometry: Geometry) -> None:
        assert obstacle.range_m is not None
        assert obstacle.bearing_deg is not None
        left, right = np.tan(geometry.angles([obstacle.left, obstacle.right], obstacle.bottom)[0])
        self.obstacle = obstacle
        self.sightings.append(
            (
                time_s,
                left if obstacle.left > 0.004 else math.nan,
                right if obstacle.right < 0.996 else math.nan,
                obstacle.range_m * math.cos(math.radians(obstacle.bearing_deg)),
            )
        )
        while time_s - self.sightings[0][0] > HISTORY_S:
            self.sightings.popleft()

    def velocity_m_s(self, heading_deg: float) -> tuple[float, float]:
        """To the right and away. A component that does not stand out from its noise is zero."""
        times, lefts, rights, aheads = np.array(self.sightings).T
        away = _trend(times, aheads, floor=0.02 * aheads[-1])
        smoothed = aheads.mean() + away * (times - times.mean())
        trends = [
            _trend(times[seen], (edge * smoothed)[seen], floor=0.002 * aheads[-1])
            for edge in (lefts, rights)
            if (seen := np.isfinite(edge)).sum() >= MIN_SIGHTINGS
        ]
        if trends and min(trends) * max(trends) < 0:
            # Two boats that overlap as they pass. The edge that faces the corridor is what counts.
            is_on_the_right = (self.obstacle.bearing_deg or 0) > heading_deg
            trends = trends[:1] if is_on_the_right else trends[1:]
        across = float(np.mean(trends)) if trends else 0.0
        return (across, away) if math.hypot(across, away) <= MAX_SPEED_M_S else (0.0, 0.0)


def _trend(times: Array, values: Array, *, floor: float) -> float:
    """A slope that one bad outline does not move."""
    span_s = float(np.ptp(times))
    if len(times) < MIN_SIGHTINGS or span_s < MIN_HISTORY_S:
        return 0.0
    slope, at_zero = robust_line(times, values)
    scatter = float(median(np.abs(values - slope * times - at_zero)))
    stands_out = abs(slope) * span_s > 4 * scatter + 2 * floor and abs(slope) > MIN_SPEED_M_S
    return slope if stands_out else 0.0
