"""Scripted flights, recorded for training and for scoring."""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from core.classes import Array
from core.photos import resize
from data.simulator.render import View
from flight.depth import SIDE_PX, encode
from flight.harbour import Harbour, scripted_turn
from flight.pilots import STACK

STEPS = 50


@dataclass(frozen=True)
class Recording:
    frames: Array
    depths: Array  # Encoded, at the generators' size.
    turns: Array  # 0 left, 1 straight, 2 right: what the scripted expert would do.
    ages: Array  # Frames since that flight began.

    def stacks(self, picks: Array) -> Array:
        back = np.minimum(np.arange(STACK)[::-1], self.ages[picks, None])
        return np.asarray(self.frames[picks[:, None] - back])

    def squares(self, picks: Array) -> Array:
        return np.stack([resize(frame, (SIDE_PX, SIDE_PX)) for frame in self.frames[picks]])


def square_depth(view: View) -> Array:
    depth, size_wh = encode(view.depth_m), (SIDE_PX, SIDE_PX)
    return cv2.resize(depth, size_wh, interpolation=cv2.INTER_NEAREST_EXACT).astype(np.float16)


def record(seeds: Iterable[int]) -> Recording:
    """The drone often disobeys the expert for a while, so that recoveries are on record too."""
    rows = []
    for seed in seeds:
        harbour, rng = Harbour(seed), np.random.default_rng([seed, 6])
        stray = None
        for age in range(STEPS):
            view, turn = harbour.view(), scripted_turn(harbour)
            rows.append((view.rgb, square_depth(view), turn + 1, age))
            if rng.random() < 0.25:
                stray = int(rng.choice((-1, 0, 0, 1))) if rng.random() < 0.45 else None
            if harbour.step(turn if stray is None else stray):
                break
    return Recording(*map(np.array, zip(*rows, strict=True)))
