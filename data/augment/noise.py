"""Random numbers and patterns that the other augmentations are made of."""

import cv2
import numpy as np
from numpy.random import Generator

from core.classes import Array


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def smooth_noise(rng: Generator, shape_hw: tuple[int, ...], cells_wh: tuple[int, int]) -> Array:
    coarse = rng.standard_normal(cells_wh[::-1], np.float32)
    return cv2.resize(coarse, (shape_hw[1], shape_hw[0]), interpolation=cv2.INTER_CUBIC)
