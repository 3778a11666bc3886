"""A corridor as one camera sees it: ranges with their doubt, and what lies inside."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike

from core.classes import Array
from core.corridor.pinhole import Pinhole
from core.rules import Corridor


@dataclass(frozen=True)
class Geometry:
    corridor: Corridor
    aspect: float

    @cached_property
    def camera(self) -> Pinhole:
        c = self.corridor
        return Pinhole(c.camera_height_m, c.fov_deg, c.horizon, self.aspect, c.roll_deg)

    def angles(self, x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
        """Bearing, and dip below the horizon, in radians."""
        east, north, up = self.camera.rays(x, y)
        return np.arctan2(east, north), np.arctan2(-up, np.hypot(east, north))

    def angles_of_pixels(
        self, rows: ArrayLike, columns: ArrayLike, shape_hw: tuple[int, ...]
    ) -> tuple[Array, Array]:
        """Of their lower edges."""
        return self.angles(np.add(columns, 0.5) / shape_hw[1], np.add(rows, 1) / shape_hw[0])

    def ranges_m(self, dip: ArrayLike) -> tuple[Array, Array, Array]:
        """Least, likely and greatest range of a waterline. Infinite at the horizon and above."""
        c = self.corridor
        error = math.radians(c.horizon_error_deg)

        def on_water(height_m: float, angle: Array) -> Array:
            steep = np.minimum(np.maximum(angle, 1e-9), 1.57)  # Short of flat and of straight down.
            return np.where(angle > 0, height_m / np.tan(steep), np.inf)

        dips = np.asarray(dip)
        return (
            on_water(max(0, c.camera_height_m - c.tide_m), dips + error),
            on_water(c.camera_height_m, dips),
            on_water(c.camera_height_m + c.tide_m, dips - error),
        )

    def contains(self, bearing: Array, range_m: Array, heading_deg: float | Array) -> Array:
        """The corridor starts at the camera, so whatever is inside at one range is at any less."""
        off = bearing - np.radians(heading_deg)
        reach_m = np.minimum(range_m, 1e9)
        return np.asarray(
            (np.abs(reach_m * np.sin(off)) <= self.corridor.width_m / 2)
            & (reach_m * np.cos(off) <= self.corridor.length_m)
        )

    def ceiling_m(self, range_m: Array) -> Array:
        c = self.corridor
        climb_m = np.minimum(range_m, 1e9) * math.tan(math.radians(c.climb_deg))
        return np.asarray(c.camera_height_m + climb_m + c.clearance_m)

    def on_plan(self, across_m: ArrayLike, along_m: ArrayLike, heading_deg: float | Array) -> Array:
        """World points on the water, from positions in a corridor with that heading."""
        cos, sin = np.cos(np.radians(heading_deg)), np.sin(np.radians(heading_deg))
        across, along = np.asarray(across_m), np.asarray(along_m)
        east, north = across * cos + along * sin, along * cos - across * sin
        return np.stack([east, north, np.zeros_like(east)], axis=-1)

    def in_view(self, heading_deg: float | Array) -> Array:
        """Whether both far corners, and the centre line from half way out, are in the frame."""
        half, length = self.corridor.width_m / 2, self.corridor.length_m
        headings = np.asarray(heading_deg)[..., None]
        marks = self.on_plan([-half, half, 0], [length, length, length / 2], headings)
        seen = self.camera.project(marks)
        return np.asarray(((seen >= 0) & (seen <= 1)).all(axis=(-1, -2)))

    @cached_property
    def headings_in_view(self) -> Array:
        """Every whole degree that a corridor could have, and the one that it has."""
        sweep = np.union1d(np.arange(-70.0, 71.0), self.corridor.heading_deg)
        return np.asarray(sweep[self.in_view(sweep)])

    def px_a_metre(self, range_m: float, frame_width_px: float) -> float:
        return self.camera.focal * frame_width_px / range_m

    def outline(self) -> Array:
        """The corridor's edge on the water, in fractions of the frame. It may leave the frame."""
        c = self.corridor
        along = np.geomspace(0.5, c.length_m, 40)
        across = np.repeat([-c.width_m / 2, c.width_m / 2], len(along))
        edge = self.camera.project(self.on_plan(across, [*along, *along[::-1]], c.heading_deg))
        return np.asarray(edge[np.isfinite(edge).all(axis=1)].clip(-30, 30))

    def footprint(self, shape_hw: tuple[int, ...]) -> Array:
        area = np.zeros(shape_hw[:2], np.uint8)
        if len(points := self.outline() * (shape_hw[1], shape_hw[0])):
            cv2.fillPoly(area, [points.round().astype(np.int32)], (1,))
        return area.view(bool)

    def below_horizon(self, shape_hw: tuple[int, ...]) -> Array:
        height, width = shape_hw[:2]
        horizon = self.camera.horizon_at((np.arange(width) + 0.5) / width)
        return np.asarray((np.arange(height)[:, None] + 0.5) / height > horizon)

    def ring(self, range_m: float) -> Array:
        bearings = np.linspace(-1, 1, 61) * min(80, self.corridor.fov_deg * 0.6)
        ring = self.camera.project(self.on_plan(0, range_m, bearings))
        return np.asarray(ring[np.isfinite(ring).all(axis=1)].clip(-30, 30))
