"""Many simulated launches, each on a verdict from the real model, and what each would have hit."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from core.checker import LaunchChecker
from core.classes import Array, Rgb
from core.corridor.geometry import Geometry
from core.live.clear_spell import Monitor
from core.live.motion import MIN_SIGHTINGS
from core.live.over_time import Watch
from core.reasons import Reason
from core.rules import Corridor
from core.site.settings import Settings
from data.simulator.render import DEFAULT_CAMERA, Renderer
from data.simulator.scene import Scene, Vessel, random_scene, random_vessel

OWN_CORRIDOR = Corridor(
    camera_height_m=DEFAULT_CAMERA.height_m,
    fov_deg=DEFAULT_CAMERA.fov_deg,
    horizon=DEFAULT_CAMERA.horizon,
)
ENOUGH = 100  # Launches, of which about one in seven would collide.
LEAST_DANGERS = 5
# The simulated traffic is dense, so a sound corridor lets about half of the harmless launches go.
LEAST_SAFE_SHARE = 0.3
FRAME_EVERY_S = 0.5
LAUNCHES_A_WEATHER = 10
SPEED_M_S = 10.0
MARGIN_M = 1.0  # Passing this close counts as a collision.
# The traffic does not depend on the corridor, so a corridor that is too small lets collisions in.
LANES_M = (25.0, 160.0)
CLIMB_OUT_M = 75.0
DRIFT_DEG = 3.0
KINDS = {"sailboat": 0.45, "motorboat": 0.2, "kayak": 0.15, "buoy": 0.1, "pole": 0.1}


@dataclass(frozen=True)
class Launch:
    number: int
    scene: Scene  # The launch is at time zero.
    corridor: Corridor
    bearing_deg: float
    climb_deg: float
    reasons: tuple[Reason, ...] = ()

    @property
    def velocity_m_s(self) -> Array:
        bearing, climb = math.radians(self.bearing_deg), math.radians(self.climb_deg)
        return np.asarray(
            SPEED_M_S * np.array([math.sin(bearing), math.cos(bearing), math.tan(climb)])
        )

    def position_m(self, time_s: float) -> Array:
        return np.asarray(self.velocity_m_s * time_s + (0, 0, self.corridor.camera_height_m))

    @property
    def collision_s(self) -> float | None:
        """When the drone first passes through the box round a hull and its rigging."""
        return min(filter(None, map(self._hit_s, self.scene.vessels)), default=None)

    def _hit_s(self, vessel: Vessel) -> float | None:
        time_s = vessel.y_m / (self.velocity_m_s[1] - vessel.speed_y_m_s)
        x_m, _, z_m = self.position_m(time_s)
        left, right, top = vessel.shape.extent_m
        is_near = abs(x_m - vessel.position_m(time_s)[0]) < max(-left, right) + MARGIN_M
        is_hit = is_near and z_m < top + MARGIN_M and 0 < time_s <= CLIMB_OUT_M / SPEED_M_S
        return float(time_s) if is_hit else None


def _traffic(rng: Generator, heading_deg: float) -> list[Vessel]:
    vessels = []
    for _ in range(rng.integers(0, 4)):
        y_m = rng.uniform(*LANES_M)
        kind = rng.choice(list(KINDS), p=list(KINDS.values()))
        vessels.append(random_vessel(rng, kind, x_m=y_m * rng.uniform(-0.8, 0.8), y_m=y_m))
    if rng.random() < 0.3:
        # A sailboat that will be near the drone's track as the drone gets there.
        y_m = rng.uniform(LANES_M[0], CLIMB_OUT_M)
        boat = random_vessel(rng, "sailboat", x_m=0, y_m=y_m)
        meeting_m = y_m * math.tan(math.radians(heading_deg)) + rng.normal(0, 5)
        vessels.append(replace(boat, x_m=meeting_m - boat.speed_x_m_s * y_m / SPEED_M_S))
    return vessels


def _renderer(scene: Scene, corridor: Corridor) -> Renderer:
    return Renderer(scene, Geometry(corridor, DEFAULT_CAMERA.aspect).camera, width_px=960)


def rehearse(
    checker: LaunchChecker, settings: Settings, *, launches: int, seed: int
) -> Iterator[Launch]:
    corridor = settings.corridor or OWN_CORRIDOR
    if settings.window is None:  # A site that has set nothing is rehearsed with our own corridor.
        settings = replace(settings, corridor=corridor)
    for number in range(launches):
        rng = np.random.default_rng([seed, number])
        if number % LAUNCHES_A_WEATHER == 0:
            renderer = _renderer(random_scene(int(rng.integers(10**6)), vessels=0), corridor)
        renderer.scene = replace(renderer.scene, vessels=_traffic(rng, corridor.heading_deg))
        yield Launch(
            number,
            renderer.scene,
            corridor,
            bearing_deg=corridor.heading_deg + rng.uniform(-DRIFT_DEG, DRIFT_DEG),
            climb_deg=corridor.climb_deg * rng.uniform(0.3, 1),
            reasons=_reasons_at_launch(checker, settings, renderer),
        )


def _reasons_at_launch(
    checker: LaunchChecker, settings: Settings, renderer: Renderer
) -> tuple[Reason, ...]:
    watch, monitor = Watch(), Monitor(settings.clear_spell_s)
    # A real console has been watching all along, so its tracks are ready when the spell begins.
    watched_s = max(2, settings.clear_spell_s) + (MIN_SIGHTINGS - 1) * FRAME_EVERY_S
    for steps_before in range(math.ceil(watched_s / FRAME_EVERY_S), -1, -1):
        time_s = -steps_before * FRAME_EVERY_S
        seen = checker.inspect(renderer.render(time_s).rgb, settings)
        reasons = watch.step(seen, time_s).result.reasons
        monitor.observe(time_s, reasons)
        if reasons and -time_s <= settings.clear_spell_s:
            return tuple(reasons)  # The clear spell can no longer be whole in time.
    return monitor.reasons(0.0)


def tally(launches: Iterable[Launch]) -> dict[str, int]:
    counts = dict.fromkeys(("safe", "held", "collisions_when_safe", "collisions_when_held"), 0)
    for launch in launches:
        called = "held" if launch.reasons else "safe"
        counts[called] += 1
        counts[f"collisions_when_{called}"] += launch.collision_s is not None
    return counts


def conclusion(launches: Sequence[Launch]) -> str:
    counts = tally(launches)
    collisions = counts["collisions_when_safe"]
    if collisions:
        return f"Too loose: {collisions} of the {counts['safe']} launches called safe collided."
    free = len(launches) - counts["collisions_when_held"]
    if len(launches) < ENOUGH // 2 or counts["collisions_when_held"] < LEAST_DANGERS:
        return f"Too few launches to tell. Rehearse {ENOUGH} or more."
    held = f"{free - counts['safe']} of the {free} that would have hit nothing were held"
    if counts["safe"] < LEAST_SAFE_SHARE * free:
        return f"Too tight: no launch called safe collided, but {held}."
    return f"Fine: all {counts['collisions_when_held']} collisions were held, and {held}."


def replay(launch: Launch, time_s: float) -> tuple[Rgb, Array]:
    """The tower's view at that moment, and where the drone is in it."""
    renderer = _renderer(launch.scene, launch.corridor)
    return renderer.render(time_s).rgb, renderer.camera.project(launch.position_m(time_s))
