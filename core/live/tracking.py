"""Follow obstacles from frame to frame, and say when one will enter the corridor or leave it."""

import math
from collections import deque
from dataclasses import dataclass, field

import numpy as np

from core.classes import Array
from core.corridor.geometry import Geometry
from core.fitting import robust_line
from core.obstacles import Heading, Obstacle
from core.result import CheckResult

HISTORY_S = 3.0
MIN_HISTORY_S = 0.35
MIN_SIGHTINGS = 3
LOST_AFTER_S = 1.0
MAX_SPEED_M_S = 25.0
MIN_SPEED_M_S = 0.25
FARTHEST = 4  # Corridor lengths. Beyond that, one pixel of waterline is tens of metres.
TIMES_S = np.arange(0, 90.25, 0.25)


@dataclass(frozen=True)
class Arrival:
    what: str
    side: str
    in_s: float

    def __str__(self) -> str:
        return f"{self.what} from {self.side}, in about {max(1, round(self.in_s))} s"


@dataclass(frozen=True)
class Forecast:
    arrivals: list[Arrival] = field(default_factory=list)
    clear_in_s: float | None = None  # None: nothing to wait for, or no end in sight.
    headings: list[Heading] = field(default_factory=list)


@dataclass
class Track:
    obstacle: Obstacle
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
    scatter = float(np.median(np.abs(values - slope * times - at_zero)))
    stands_out = abs(slope) * span_s > 4 * scatter + 2 * floor and abs(slope) > MIN_SPEED_M_S
    return slope if stands_out else 0.0


class Tracker:
    def __init__(self) -> None:
        self._tracks: list[Track] = []

    def forecast(self, result: CheckResult, time_s: float) -> Forecast:
        corridor = result.rules.corridor
        if corridor is None:
            return Forecast()
        geometry = Geometry(corridor, result.size_wh[1] / result.size_wh[0])
        self._follow(result.obstacles, time_s, geometry)
        headings = np.array([corridor.heading_deg, *(h.heading_deg for h in result.headings)])
        threatened = np.zeros(len(headings), bool)
        busy = np.zeros(len(TIMES_S), bool)
        arrivals, moving = [], []
        for track in self._tracks:
            velocity = track.velocity_m_s(corridor.heading_deg)
            if not any(velocity):
                continue
            moving.append(track.obstacle)
            inside = _inside_over_time(track, velocity, headings, geometry, time_s)
            soon = np.asarray(inside[:, corridor.launch_s >= TIMES_S].any(axis=1))
            threatened |= soon
            if soon[0]:
                busy |= inside[0]
                if not track.obstacle.blocking:
                    arrivals.append(_arrival(track, velocity, TIMES_S[inside[0].argmax()]))
        stays = any(o.blocking and o.pixels and o not in moving for o in result.obstacles)
        ends = busy.any() and not busy[-1] and not stays
        return Forecast(
            arrivals=sorted(arrivals, key=lambda arrival: arrival.in_s),
            clear_in_s=float(TIMES_S[np.flatnonzero(busy)[-1] + 1]) if ends else None,
            headings=[
                Heading(heading.heading_deg, heading.clear and not threat)
                for heading, threat in zip(result.headings, threatened[1:], strict=True)
            ],
        )

    def _follow(self, obstacles: list[Obstacle], time_s: float, geometry: Geometry) -> None:
        farthest_m = FARTHEST * geometry.corridor.length_m
        fresh = [o for o in obstacles if o.pixels and (o.range_m or math.inf) < farthest_m]
        self._tracks = [t for t in self._tracks if 0 < time_s - t.sightings[-1][0] <= LOST_AFTER_S]
        matches = sorted(
            (_distance(track.obstacle, obstacle), t, o)
            for t, track in enumerate(self._tracks)
            for o, obstacle in enumerate(fresh)
            if track.obstacle.touches(obstacle, within=0.03)
            and abs(track.obstacle.bottom - obstacle.bottom) < 0.03
        )
        pairs: dict[int, int] = {}
        for _, t, o in matches:
            if o not in pairs and t not in pairs.values():
                pairs[o] = t
        for o, obstacle in enumerate(fresh):
            if o not in pairs:
                self._tracks.append(Track(obstacle))
            self._tracks[pairs.get(o, -1)].see(obstacle, time_s, geometry)


def _distance(one: Obstacle, other: Obstacle) -> float:
    sides = abs(one.left - other.left) + abs(one.right - other.right)
    return sides + 4 * abs(one.bottom - other.bottom)


def _inside_over_time(
    track: Track, velocity: tuple[float, float], headings: Array, geometry: Geometry, now_s: float
) -> Array:
    """For each heading and each of `TIMES_S`: will any of the hull be in that corridor?"""
    obstacle = track.obstacle
    seen_s, _, _, ahead_m = track.sightings[-1]
    bearings = geometry.angles([obstacle.left, obstacle.right], obstacle.bottom)[0]
    elapsed_s = TIMES_S + now_s - seen_s
    east = np.tan(bearings)[:, None] * ahead_m + velocity[0] * elapsed_s
    north = ahead_m + velocity[1] * elapsed_s
    nearer = (obstacle.range_min_m or 0) / (obstacle.range_m or 1)  # Doubt counts towards holding.
    cos, sin = (f(np.radians(headings))[:, None, None] for f in (np.cos, np.sin))
    across, along = (east * cos - north * sin) * nearer, (east * sin + north * cos) * nearer
    half_m = geometry.corridor.width_m / 2
    return np.asarray(
        (across.min(axis=1) <= half_m)
        & (across.max(axis=1) >= -half_m)
        & (along.min(axis=1) <= geometry.corridor.length_m)
        & (along.max(axis=1) >= 0)
    )


def _arrival(track: Track, velocity: tuple[float, float], in_s: float) -> Arrival:
    across, away = velocity
    side = "ahead" if -away > 2 * abs(across) else "the left" if across > 0 else "the right"
    obstacle = track.obstacle
    is_long = (obstacle.right - obstacle.left) * (obstacle.range_m or 0) > 1.5
    return Arrival(
        "boat" if is_long or (obstacle.height_m or 0) > 2 else "object", side, float(in_s)
    )
