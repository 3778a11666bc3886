"""Say when something that moves will enter the corridor, or leave it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from core.classes import Array
from core.corridor.geometry import Geometry
from core.live.motion import Motion
from core.obstacles import Heading, Obstacle

TIMES_S = np.arange(0, 90.25, 0.25)


@dataclass(frozen=True)
class Arrival:
    what: str
    side: str
    in_s: float
    obstacle: Obstacle

    def __str__(self) -> str:
        return f"{self.what} from {self.side}, in about {max(1, round(self.in_s))} s"


@dataclass(frozen=True)
class Forecast:
    arrivals: list[Arrival] = field(default_factory=list)
    clear_in_s: float | None = None  # None: nothing to wait for, or no end in sight.
    threatened_headings: frozenset[float] = frozenset()

    def applied_to(self, headings: Sequence[Heading]) -> list[Heading]:
        return [
            Heading(
                each.heading_deg, each.clear and each.heading_deg not in self.threatened_headings
            )
            for each in headings
        ]


def forecast(
    motions: Sequence[Motion], in_the_way: Sequence[Obstacle], geometry: Geometry, now_s: float
) -> Forecast:
    corridor = geometry.corridor
    headings = np.array([corridor.heading_deg, *geometry.headings_in_view])
    threatened = np.zeros(len(headings), bool)
    busy = np.zeros(len(TIMES_S), bool)
    arrivals, moving = [], []
    for motion in motions:
        velocity = motion.velocity_m_s(corridor.heading_deg)
        if not any(velocity):
            continue
        moving.append(motion.obstacle)
        inside = _inside_over_time(motion, velocity, headings, geometry, now_s)
        soon = np.asarray(inside[:, corridor.launch_s >= TIMES_S].any(axis=1))
        threatened |= soon
        if soon[0]:
            busy |= inside[0]
            if not motion.obstacle.blocking:
                arrivals.append(_arrival(motion, velocity, TIMES_S[inside[0].argmax()]))
    stays = any(obstacle.pixels and obstacle not in moving for obstacle in in_the_way)
    ends = busy.any() and not busy[-1] and not stays
    return Forecast(
        arrivals=sorted(arrivals, key=lambda arrival: arrival.in_s),
        clear_in_s=float(TIMES_S[np.flatnonzero(busy)[-1] + 1]) if ends else None,
        threatened_headings=frozenset(headings[threatened].tolist()),
    )


def _inside_over_time(
    motion: Motion, velocity: tuple[float, float], headings: Array, geometry: Geometry, now_s: float
) -> Array:
    """For each heading and each of `TIMES_S`: will any of the hull be in that corridor?"""
    obstacle = motion.obstacle
    seen_s, _, _, ahead_m = motion.sightings[-1]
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


def _arrival(motion: Motion, velocity: tuple[float, float], in_s: float) -> Arrival:
    across, away = velocity
    side = "ahead" if -away > 2 * abs(across) else "the left" if across > 0 else "the right"
    obstacle = motion.obstacle
    is_long = (obstacle.right - obstacle.left) * (obstacle.range_m or 0) > 1.5
    return Arrival(
        "boat" if is_long or (obstacle.height_m or 0) > 2 else "object", side, float(in_s), obstacle
    )
