"""Which part of a photo the canvas shows, and the way from canvas pixels to photo fractions."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from core.classes import Array
from labeling.edits import Point

MAX_ZOOM = 16


@dataclass(frozen=True)
class Viewport:
    zoom: int = 1
    left: float = 0.0
    top: float = 0.0

    @property
    def centre(self) -> Point:
        return self.left + 0.5 / self.zoom, self.top + 0.5 / self.zoom

    def to_photo(self, x: float, y: float, canvas_wh: tuple[int, int]) -> Point:
        return self.left + x / canvas_wh[0] / self.zoom, self.top + y / canvas_wh[1] / self.zoom

    def zoomed(self, factor: float, centre: Point | None = None) -> "Viewport":
        zoom = int(min(MAX_ZOOM, max(1, self.zoom * factor)))
        left, top = (min(max(0.0, c - 0.5 / zoom), 1 - 1 / zoom) for c in centre or self.centre)
        return Viewport(zoom, left, top)

    def panned(self, right: float, down: float) -> "Viewport":
        """By that many widths and heights of the view."""
        x, y = self.centre
        return self.zoomed(1, (x + right / self.zoom, y + down / self.zoom))

    def crop(self, image: Array, canvas_wh: tuple[int, int], *, smooth: bool = True) -> Array:
        size = np.array(image.shape[1::-1])
        step = size / self.zoom / canvas_wh
        origin = size * (self.left, self.top) + step / 2 - 0.5
        flags = (cv2.INTER_LINEAR if smooth else cv2.INTER_NEAREST) | cv2.WARP_INVERSE_MAP
        matrix = np.column_stack([np.diag(step), origin])
        return cv2.warpAffine(
            image, matrix, canvas_wh, flags=flags, borderMode=cv2.BORDER_REPLICATE
        )


def canvas_points(drawn: dict[str, Any]) -> list[Point]:
    """The points of one of the canvas's objects, in its pixels."""
    if "points" in drawn:
        return [(point["x"], point["y"]) for point in drawn["points"]]
    if "path" in drawn:
        # The canvas smooths a stroke into curves. Their control points are where the pointer was.
        return [(step[1], step[2]) for step in drawn["path"] if len(step) > 2]
    return []
