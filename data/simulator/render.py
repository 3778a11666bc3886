"""One camera's view of a scene."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from core.classes import OBSTACLE, WATER, Array, Mask, Rgb
from core.corridor.pinhole import Pinhole
from data.simulator.backdrop import Backdrop, clarity
from data.simulator.scene import Scene, Vessel
from data.simulator.shapes import paint

DEFAULT_CAMERA = Pinhole(height_m=3.0, fov_deg=62.0, horizon=0.42, aspect=9 / 16)
NEAREST_M = 0.5


@dataclass(frozen=True)
class View:
    rgb: Rgb
    mask: Mask
    depth_m: Array  # Level distance from the camera.


class Renderer:
    def __init__(
        self, scene: Scene, camera: Pinhole = DEFAULT_CAMERA, *, width_px: int = 1280
    ) -> None:
        self.scene, self.camera = scene, camera
        self._size_wh = (width_px, round(width_px * camera.aspect))
        self._backdrop = Backdrop(scene, camera, self._size_wh)

    def render(self, time_s: float = 0.0) -> View:
        visibility_m = self.scene.visibility_m(time_s)
        backdrop = self._backdrop
        view = View(
            backdrop.draw(time_s, visibility_m), backdrop.mask.copy(), backdrop.depth_m.copy()
        )
        for vessel in sorted(self.scene.vessels, key=lambda v: -v.position_m(time_s)[1]):
            self._draw(view, vessel, time_s, visibility_m)
        return view

    def _draw(self, view: View, vessel: Vessel, time_s: float, visibility_m: float) -> None:
        x_m, y_m = vessel.position_m(time_s)
        if y_m < NEAREST_M:
            return
        left, right, top = vessel.shape.extent_m
        ahead = -1 if vessel.speed_x_m_s < 0 else 1
        anchors = [(x_m, y_m, 0), (x_m + ahead, y_m, 0), (x_m, y_m, top)]
        foot, bow, peak = self.camera.project(anchors) * self._size_wh
        upright = np.column_stack([bow - foot, (peak - foot) / top, foot])
        if not np.isfinite(upright).all():
            return
        range_m = math.hypot(x_m, y_m)
        clear = float(clarity(range_m, visibility_m))
        haze = self._backdrop.haze_colour(visibility_m)
        corners = np.array([(x, y, 1) for x in (left, right) for y in (0, top)])
        for is_reflection in (True, False):
            matrix = upright * (1, -0.55 if is_reflection else 1, 1)
            reach = corners @ matrix.T
            x0, y0 = np.maximum(np.floor(reach.min(axis=0)) - 1, 0).astype(int)
            x1, y1 = np.minimum(np.ceil(reach.max(axis=0)) + 1, self._size_wh).astype(int)
            if x1 <= x0 or y1 <= y0:
                continue
            matrix[:, 2] -= (x0, y0)
            layer = paint(vessel.shape, matrix, (x1 - x0, y1 - y0)).astype(np.float32)
            area = np.s_[y0:y1, x0:x1]
            if is_reflection:
                layer = _rippled(layer, float(time_s)) * (view.mask[area] == WATER)[..., None]
            else:
                solid = layer[..., 3] > 110
                view.mask[area][solid], view.depth_m[area][solid] = OBSTACLE, range_m
            alpha = layer[..., 3:] / 255
            colour = layer[..., :3] * clear + haze * (1 - clear) * alpha
            view.rgb[area] = (view.rgb[area] * (1 - alpha) + colour).clip(0, 255)


def _rippled(layer: Array, time_s: float) -> Array:
    """A reflection: broken up by the waves, and fading away from the hull."""
    height, width = layer.shape[:2]
    columns, rows = np.meshgrid(np.arange(width, dtype="f"), np.arange(height, dtype="f"))
    sway = np.sin(rows[:, :1] * 1.1 + time_s * 3) + np.sin(rows[:, :1] * 0.37 - time_s * 2)
    swayed = cv2.remap(layer, columns + sway * (0.6 + rows * 0.04), rows, cv2.INTER_LINEAR)
    fade = (0.24 + 0.04 * sway) * (1 - rows[:, :1] / height) ** 2
    return np.asarray(swayed * fade[..., None], np.float32)
