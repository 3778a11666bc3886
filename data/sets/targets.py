"""Training targets: for each pixel, the set of classes that would be right, as bits."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import cv2
import numpy as np

from core.classes import OBSTACLE, SKY, WATER, Array, Mask, Rgb
from core.photos import fit_within, read_photo
from data.formats.masks import read_mask, resize_mask

IS_OBSTACLE, IS_WATER, IS_SKY, IS_HIDDEN = 1, 2, 4, 8
IS_ANYTHING = 15
TRAINING_SIDE_PX = 1280


@dataclass(frozen=True)
class Sample:
    photo: Path
    mask: Path | None = None
    # "water": the mask tells only water from the rest. "land": no mask, all is obstacle.
    kind: Literal["full", "water", "land"] = "full"
    # How far the mask's obstacles are known to spill over their true edges.
    fat_px: int = 0
    # A place that every crop must show, in fractions of the photo.
    focus: tuple[float, float] | None = None
    # The length of the camera's whole frame, where the photo is only a part of it.
    frame_px: int | None = None

    def read(self) -> tuple[Rgb, Array]:
        rgb = fit_within(read_photo(self.photo, side_px=TRAINING_SIDE_PX), TRAINING_SIDE_PX)
        size_wh = (rgb.shape[1], rgb.shape[0])
        if self.mask is None:
            return rgb, np.full(rgb.shape[:2], IS_OBSTACLE, np.uint8)
        if self.kind == "water":
            water = cv2.resize(read_photo(self.mask)[..., 0], size_wh) > 127
            return rgb, np.where(water, IS_WATER, IS_OBSTACLE | IS_SKY).astype(np.uint8)
        target = target_of(resize_mask(read_mask(self.mask), size_wh))
        if self.fat_px:
            _forgive_fat_edges(rgb, target, self.fat_px)
        return rgb, target


def target_of(mask: Mask) -> Array:
    """A label's "unknown" means that nobody said, so any answer is right there."""
    table = np.full(256, IS_ANYTHING, np.uint8)
    table[[OBSTACLE, WATER, SKY]] = IS_OBSTACLE, IS_WATER, IS_SKY
    return cv2.LUT(mask, table)


def _forgive_fat_edges(rgb: Rgb, target: Array, fat_px: int) -> None:
    """Stop insisting on an obstacle's rim, or on thin labels over nothing that can be seen."""
    obstacle = (target == IS_OBSTACLE).astype(np.uint8)
    inside_px = cv2.distanceTransform(obstacle, cv2.DIST_L1, 3, dstType=cv2.CV_8U)
    is_rim = (inside_px <= fat_px) & (inside_px < cv2.dilate(inside_px, np.ones((3, 3))))
    is_thin = cv2.morphologyEx(obstacle, cv2.MORPH_TOPHAT, np.ones((21, 21))) > 0
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    is_blank = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((7, 7))) < 14
    # A bare horizon is often labelled as a long, low strip of land.
    low = cv2.morphologyEx(obstacle, cv2.MORPH_TOPHAT, np.ones((2 * fat_px + 4, 1)))
    is_strip = cv2.morphologyEx(low, cv2.MORPH_OPEN, np.ones((1, 41))) > 0
    is_forgiven = (obstacle > 0) & (is_rim | is_strip | is_thin & is_blank)
    target[is_forgiven] = IS_OBSTACLE | IS_WATER | IS_SKY


def pixel_weights(target: Array) -> Array:
    """A buoy matters as much as a ferry, so small obstacles weigh more per pixel."""
    may_be_obstacle = ((target & IS_OBSTACLE > 0) & (target != IS_ANYTHING)).astype(np.uint8)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(may_be_obstacle)
    weights = (40 / np.sqrt(stats[:, cv2.CC_STAT_AREA].clip(1))).clip(1, 7).astype(np.float32)
    weights[0] = 1
    return np.asarray(weights[labels] * (target != IS_ANYTHING))
