"""Pilots. Each is made anew for a flight, and turns a view into a turn from -1 to 1."""

from collections import deque
from collections.abc import Callable
from functools import partial

import cv2
import numpy as np

from core.classes import Array
from core.site.home import Home
from data.simulator.render import View
from flight.depth import GENERATORS, estimate_m
from flight.harbour import STEP_S, Pilot
from flight.runtime import FlightModel, load

IMITATORS = ("dense", "cnn", "cnn3d")
STACK = 3  # Frames that an imitator is given. The dense network and the CNN use the newest.
MAP_PX = 129
SECTIONS = 17
SECTION_SHARE = 0.26  # Of the map's width and height.
KEEP_CENTRE = 200  # It flies straight on while the middle is at least this deep.
FULL_SCALE_M = 40.0  # The depth that counts as 255.
# The drone holds its height, so the sections cover the band of the view that it flies in.
BAND = (0.475, 0.53)
GAINS = (7.0, 0.3, 0.15)  # Proportional, integral and derivative.


def section_means(depth_m: Array) -> Array:
    """17 x 17 overlapping sections, on a scale from 0 to 255."""
    rows = slice(*(round(share * len(depth_m)) for share in BAND))
    # The nearest thing in each column stands for it: a hull is low, but it is still in the way.
    band = cv2.erode(depth_m[rows].astype(np.float32), np.ones((15, 5), np.uint8))
    scaled = cv2.resize((band / FULL_SCALE_M).clip(0, 1) * 255, (MAP_PX, MAP_PX))
    size = round(MAP_PX * SECTION_SHARE) | 1
    centres = np.linspace(size // 2, MAP_PX - 1 - size // 2, SECTIONS).round().astype(int)
    return np.asarray(cv2.blur(scaled, (size, size))[np.ix_(centres, centres)])


class SectionPilot:
    """Heads for the deepest section, and a PID controller brings that to the centre."""

    def __init__(self, depth_of: Callable[[View], Array]) -> None:
        self._depth_of = depth_of
        self._error = self._integral = 0.0

    def __call__(self, view: View) -> float:
        means, middle = section_means(self._depth_of(view)), SECTIONS // 2
        offsets = (np.arange(SECTIONS) - middle) / middle
        # Of sections that are much alike, the nearest to where it was already heading.
        best = (means.max(axis=0) - 25 * np.abs(offsets - self._error / 2)).argmax()
        is_open = means[middle, middle] >= KEEP_CENTRE and _is_lane_open(means)
        error = 0.0 if is_open else float(offsets[best])
        self._integral = 0.0 if is_open else self._integral + error * STEP_S
        terms = (error, self._integral, (error - self._error) / STEP_S)
        self._error = error
        return float(np.dot(GAINS, terms))


def _is_lane_open(means: Array) -> bool:
    """A mean of 200 can still hold the bow of a boat, which shows in the sections beside it."""
    middle = SECTIONS // 2
    return bool(means[middle, middle - 2 : middle + 3].min() >= KEEP_CENTRE)


class Imitator:
    def __init__(self, network: FlightModel) -> None:
        self._network = network
        self._frames: deque[Array] = deque(maxlen=STACK)

    def __call__(self, view: View) -> float:
        self._frames.extend([view.rgb] * (1 if self._frames else STACK))
        return float(self._network(np.stack(self._frames)[None])[0].argmax() - 1)


def pilot_makers(home: Home | None = None) -> dict[str, Callable[[], Pilot]]:
    def on_generator(name: str) -> Pilot:
        generator = load(name, home)
        return SectionPilot(lambda view: estimate_m(generator, view.rgb))

    return {
        "straight": lambda: lambda view: 0.0,
        "sections, true depth": lambda: SectionPilot(lambda view: view.depth_m),
        **{f"sections, {name}": partial(on_generator, name) for name in GENERATORS},
        **{
            f"imitation, {name}": partial(Imitator, load(f"pilot-{name}", home))
            for name in IMITATORS
        },
    }
