"""Depth as a second opinion. It can add a hold, and can do nothing else."""

import cv2
import numpy as np

from core.inspection import Inspection
from core.site.home import Home
from flight.depth import GENERATORS, estimate_m
from flight.runtime import load

NEARER = 0.6
MIN_PIXELS = 6


def depth_objects(seen: Inspection, home: Home | None = None) -> bool:
    """Open water is equally far all along a row. Something upright is nearer than its row."""
    depth_m = estimate_m(load(GENERATORS[0], home), seen.evidence.rgb)
    stands_out = depth_m < NEARER * np.median(depth_m, axis=1, keepdims=True)
    watched = cv2.resize(seen.watched.view(np.uint8), depth_m.shape[::-1]) > 0
    return bool(np.count_nonzero(stands_out & watched) >= MIN_PIXELS)
