"""Mask values, as MaSTr1325 defines them, and the array types built on them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

OBSTACLE = 0
WATER = 1
SKY = 2
UNKNOWN = 4

# In the order of a network's output channels.
CLASS_NAMES = {OBSTACLE: "obstacle", WATER: "water", SKY: "sky", UNKNOWN: "unknown"}
CHANNEL_VALUES = np.array(list(CLASS_NAMES), np.uint8)

# OpenCV's stubs do not carry dtypes through a call, so these names document and do not enforce.
Rgb = NDArray[Any]  # height x width x 3, uint8
Mask = NDArray[Any]  # height x width, uint8 class values
Array = NDArray[Any]
