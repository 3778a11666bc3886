"""Low, level flight through a crowded harbour that repeats for ever, so no pilot can leave it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from core.classes import Array
from core.corridor.pinhole import Pinhole
from data.simulator.render import Renderer, View
from data.simulator.scene import Scene, Vessel, random_weather
from data.simulator.shapes import MAKERS

CAMERA = Pinhole(height_m=1.5, fov_deg=90, horizon=0.5, aspect=3 / 4)
FRAME_WH = (160, 120)
SIDE_M = 180.0
MOORED = 36
SIGHT_M = 85.0
SPEED_M_S = 8.0
STEP_S = 0.25
MAX_TURN_DEG_S = 40.0
FLIGHT_M = 200.0
DRONE_RADIUS_M = 0.5


class Harbour:
    """Each thing in it is a disc as wide as it is long: it swings to show the camera its side."""

    def __init__(self, seed: int) -> None:
        rng = np.random.default_rng([seed, 5])
        kinds = rng.choice(
            ["sailboat", "motorboat", "pole", "skerry"], MOORED, p=[0.45, 0.4, 0.1, 0.05]
        )
        shapes = [MAKERS[kind](rng) for kind in kinds]
        places = rng.uniform(-SIDE_M / 2, SIDE_M / 2, (MOORED, 2))
        radii = np.array([max(-shape.extent_m[0], shape.extent_m[1]) for shape in shapes])
        is_kept = np.hypot(*places.T) > radii + 20  # Room to take off.
        self._shapes = [shape for shape, kept in zip(shapes, is_kept, strict=True) if kept]
        self._places_m, self.radii_m = places[is_kept], radii[is_kept] + DRONE_RADIUS_M
        self._scene = Scene(seed, random_weather(rng), far_land=rng.random() < 0.5)
        self._renderer = Renderer(self._scene, CAMERA, width_px=FRAME_WH[0])
        self.position_m, self.heading, self.flown_m = np.zeros(2), 0.0, 0.0

    def relative_m(self) -> Array:
        """Where each thing is from the drone: to the right, and ahead."""
        offsets = (self._places_m - self.position_m + SIDE_M / 2) % SIDE_M - SIDE_M / 2
        cos, sin = math.cos(self.heading), math.sin(self.heading)
        return np.asarray(offsets @ np.array([[cos, sin], [-sin, cos]]))

    def view(self) -> View:
        vessels = [
            Vessel(shape, x, y)
            for shape, (x, y) in zip(self._shapes, self.relative_m().tolist(), strict=True)
            if math.hypot(x, y) < SIGHT_M and abs(x) < y + 20
        ]
        self._renderer.scene = replace(self._scene, vessels=vessels)
        return self._renderer.render(self.flown_m / SPEED_M_S)

    def step(self, turn: float) -> bool:
        """`turn` runs from -1, hard left, to 1. True on a collision."""
        self.heading += math.radians(MAX_TURN_DEG_S) * STEP_S * min(1, max(-1, turn))
        for _ in range(4):
            metres = SPEED_M_S * STEP_S / 4
            self.position_m += metres * np.array([math.sin(self.heading), math.cos(self.heading)])
            self.flown_m += metres
            if (np.hypot(*self.relative_m().T) < self.radii_m).any():
                return True
        return False


Pilot = Callable[[View], float]


@dataclass(frozen=True)
class Flight:
    collided: bool
    distance_m: float


def fly(seed: int, pilot: Pilot) -> Flight:
    harbour = Harbour(seed)
    while harbour.flown_m < FLIGHT_M:
        if harbour.step(pilot(harbour.view())):
            return Flight(True, harbour.flown_m)
    return Flight(False, FLIGHT_M)


def scripted_turn(harbour: Harbour) -> int:
    """The expert: it knows where everything in view is, and turns to the nearest open heading."""
    right, ahead = harbour.relative_m().T
    in_view = np.abs(right) - harbour.radii_m < ahead
    bearings = np.radians([0, *(side * angle for angle in range(5, 65, 5) for side in (1, -1))])
    cos, sin = np.cos(bearings)[:, None], np.sin(bearings)[:, None]
    along, across = right * sin + ahead * cos, right * cos - ahead * sin
    blocks = in_view & (np.abs(across) < harbour.radii_m + 1.5) & (along > 0)
    free_m = np.where(blocks, along - harbour.radii_m, np.inf).min(axis=1).clip(max=22)
    return int(np.sign(bearings[free_m.argmax()]))
