"""A camera above flat water.

The world is in metres: x to the right, y straight ahead, z up from the water, with the camera
over the origin. Image positions are fractions of the frame's width and height.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from core.classes import Array


@dataclass(frozen=True)
class Pinhole:
    height_m: float
    fov_deg: float  # Across the frame's width.
    horizon: float  # Where it crosses the frame's middle, as a fraction of height from the top.
    aspect: float  # Height over width.
    roll_deg: float = 0.0  # Positive when the horizon is lower on the right.

    @cached_property
    def focal(self) -> float:
        """In frame widths."""
        return 0.5 / math.tan(math.radians(self.fov_deg) / 2)

    @cached_property
    def axes(self) -> Array:
        """The image's right, down and forward directions in the world, as rows."""
        roll = math.radians(self.roll_deg)
        pitch = math.atan((0.5 - self.horizon) * self.aspect * math.cos(roll) / self.focal)
        right = np.array([1.0, 0, 0])
        down = np.array([0, -math.sin(pitch), -math.cos(pitch)])
        forward = np.array([0, math.cos(pitch), -math.sin(pitch)])
        cos, sin = math.cos(roll), math.sin(roll)
        return np.stack([right * cos - down * sin, right * sin + down * cos, forward])

    def rays(self, x: ArrayLike, y: ArrayLike) -> tuple[Array, Array, Array]:
        """East, north and up of the world directions through image positions.

        Each direction is one unit long along the optical axis.
        """
        across = (np.asarray(x) - 0.5) / self.focal
        down = (np.asarray(y) - 0.5) * (self.aspect / self.focal)
        east, north, up = (
            across * of_right + down * of_down + of_forward
            for of_right, of_down, of_forward in self.axes.T.tolist()
        )
        return east, north, up

    def project(self, points_m: ArrayLike) -> Array:
        """Image positions of world points. NaN for those behind the camera."""
        seen = (np.asarray(points_m) - (0, 0, self.height_m)) @ self.axes.T
        depth = np.where(seen[..., 2:] > 1e-6, seen[..., 2:], np.nan)
        return np.asarray(seen[..., :2] / depth * (self.focal, self.focal / self.aspect) + 0.5)

    def horizon_at(self, x: ArrayLike) -> Array:
        slope = math.tan(math.radians(self.roll_deg)) / self.aspect
        return np.asarray(self.horizon + (np.asarray(x) - 0.5) * slope)
