"""What is in the harbour and how it moves. Nothing here draws."""

from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator

from data.simulator.shapes import MAKERS, Colour, Shape

SPEEDS_M_S = {"sailboat": (1.5, 3.5), "motorboat": (2.5, 6.0), "kayak": (1.0, 2.0)}

# Zenith, horizon and deep water.
PALETTES: list[tuple[Colour, Colour, Colour]] = [
    ((62, 124, 204), (198, 218, 236), (16, 58, 92)),
    ((92, 142, 200), (212, 222, 228), (24, 70, 84)),
    ((136, 146, 160), (196, 200, 204), (48, 62, 70)),
    ((88, 116, 168), (240, 208, 172), (28, 46, 70)),
]


@dataclass(frozen=True)
class Weather:
    palette: int = 0
    waves: float = 0.7
    clouds: float = 0.45
    glitter: float = 0.0
    visibility_m: float = 9000.0


@dataclass(frozen=True)
class Vessel:
    """Anything on the water. It is flat, and always shows the camera its side."""

    shape: Shape
    x_m: float
    y_m: float
    speed_x_m_s: float = 0.0
    speed_y_m_s: float = 0.0
    # It comes round again once it is this far to the side. 0: it sails on for ever.
    wrap_m: float = 0.0

    def position_m(self, time_s: float) -> tuple[float, float]:
        x_m = self.x_m + self.speed_x_m_s * time_s
        if self.wrap_m:
            x_m = (x_m + self.wrap_m) % (2 * self.wrap_m) - self.wrap_m
        return x_m, self.y_m + self.speed_y_m_s * time_s


@dataclass(frozen=True)
class Scene:
    seed: int
    weather: Weather = Weather()
    vessels: list[Vessel] = field(default_factory=list)
    far_land: bool = True
    fog_every_s: float = 0.0

    def visibility_m(self, time_s: float) -> float:
        if not self.fog_every_s:
            return self.weather.visibility_m
        before_end_s = self.fog_every_s - time_s % self.fog_every_s
        thickness = float(np.interp(before_end_s, (0, 6, 12, 18), (0, 1, 1, 0)))
        return float(self.weather.visibility_m ** (1 - thickness) * 25**thickness)


def random_weather(rng: Generator) -> Weather:
    return Weather(
        palette=int(rng.integers(len(PALETTES))),
        waves=rng.uniform(0.25, 1.1),
        clouds=rng.uniform(0, 0.9),
        glitter=rng.uniform(0.3, 1) * (rng.random() < 0.25),
        visibility_m=float(np.exp(rng.uniform(np.log(1200), np.log(15000)))),
    )


def random_vessel(rng: Generator, kind: str, *, x_m: float, y_m: float) -> Vessel:
    speed = rng.uniform(*SPEEDS_M_S.get(kind, (0, 0))) * rng.choice((-1, 1))
    return Vessel(MAKERS[kind](rng), x_m, y_m, speed, speed * rng.uniform(-0.15, 0.15))


def random_scene(seed: int, *, vessels: int | None = None) -> Scene:
    rng = np.random.default_rng([seed, 1])
    weather, far_land = random_weather(rng), rng.random() < 0.6
    traffic = []
    for _ in range(rng.integers(0, 9) if vessels is None else vessels):
        kind = rng.choice(list(MAKERS), p=[0.24, 0.16, 0.16, 0.2, 0.04, 0.1, 0.1])
        near_m, far_m = {"skerry": (60, 500), "swimmer": (10, 40)}.get(kind, (16, 110))
        y_m = rng.uniform(near_m, far_m) * (3 if "boat" in kind and rng.random() < 0.2 else 1)
        traffic.append(random_vessel(rng, kind, x_m=y_m * rng.uniform(-0.65, 0.65), y_m=y_m))
    return Scene(seed, weather, traffic, far_land)


def welcome_scene(seed: int = 0) -> Scene:
    """The default camera: an open fairway, with boats that cross it and a fog bank now and then."""
    rng = np.random.default_rng([seed, 2])

    def make(kind: str, x_m: float, y_m: float, speed_m_s: float = 0, lap_s: float = 0) -> Vessel:
        return Vessel(MAKERS[kind](rng), x_m, y_m, speed_m_s, wrap_m=abs(speed_m_s) * lap_s / 2)

    vessels = [
        make("skerry", -62, 130),
        make("skerry", -120, 300),
        make("skerry", 105, 210),
        make("buoy", 15, 36),
        make("buoy", -21, 55),
        make("sailboat", -36, 42, 2.8, lap_s=75),
        make("motorboat", 175, 55, -5.0, lap_s=75),
        make("kayak", -84, 22, 1.7, lap_s=150),
    ]
    return Scene(seed, Weather(), vessels, far_land=False, fog_every_s=150)
