"""Depth from one picture, its scores, and a picture of it."""

import cv2
import numpy as np

from core.classes import Array, Rgb
from core.photos import resize
from flight.runtime import FlightModel

GENERATORS = ("depth-fast", "depth-unet")
SIDE_PX = 128
NEAREST_M, FARTHEST_M = 1.0, 100.0


def encode(depth_m: Array) -> Array:
    """To the generators' scale: logarithmic, from 0 at the nearest to 1 at the farthest."""
    ratio = depth_m.clip(NEAREST_M, FARTHEST_M) / NEAREST_M
    return np.asarray(np.log(ratio) / np.log(FARTHEST_M / NEAREST_M), np.float32)


def decode(scaled: Array) -> Array:
    return np.asarray(NEAREST_M * (FARTHEST_M / NEAREST_M) ** scaled.clip(0, 1))


def estimate_m(generator: FlightModel, rgb: Rgb) -> Array:
    return decode(generator(resize(rgb, (SIDE_PX, SIDE_PX))[None])[0, 0])


def depth_scores(estimated_m: Array, true_m: Array) -> dict[str, float]:
    ratio = np.maximum(estimated_m / true_m, true_m / estimated_m)
    scores = {
        "rmse_m": np.sqrt(np.mean((estimated_m - true_m) ** 2)),
        "relative_error": np.mean(np.abs(estimated_m - true_m) / true_m),
        **{f"within_1.25^{power}": np.mean(ratio < 1.25**power) for power in (1, 2, 3)},
    }
    return {name: round(float(score), 4) for name, score in scores.items()}


def depth_picture(depth_m: Array, size_wh: tuple[int, int]) -> Rgb:
    """Near is bright."""
    nearness = cv2.resize(255 * (1 - encode(depth_m)), size_wh).astype(np.uint8)
    return np.asarray(
        cv2.cvtColor(cv2.applyColorMap(nearness, cv2.COLORMAP_MAGMA), cv2.COLOR_BGR2RGB)
    )
