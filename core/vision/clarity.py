"""Could this patch hide a boat? A small network answers from how much detail each patch has."""

import cv2
import numpy as np

from core.classes import Array, Rgb
from core.photos import resize
from core.reasons import Reason

PATCH_PX = 8
# The network's output channels. The first stands for a patch that would show a boat.
FAULTS = (None, Reason.FOG, Reason.MISTED, Reason.VIEW_HIDDEN, Reason.SMEARED, Reason.STATIC)
DETAIL_MAPS = 8
_DOWN, _ACROSS = (0, 2), (2, 0)
# A scale on which the faint ripples of calm water differ plainly from none at all.
_LOGARITHMIC = (np.log1p(np.arange(256)) * 46).astype(np.uint8)


def detail_maps(rgb: Rgb, grey: Array) -> Array:
    """For each patch of a frame at reference size: its colour, and its detail at three scales."""
    height, width = grey.shape
    patches_wh = (max(1, width // PATCH_PX), max(1, height // PATCH_PX))
    grey = grey[: patches_wh[1] * PATCH_PX, : patches_wh[0] * PATCH_PX]
    half = resize(grey, (patches_wh[0] * 4, patches_wh[1] * 4))
    quarter = resize(half, (patches_wh[0] * 2, patches_wh[1] * 2))
    measures = [(grey, _DOWN), (half, _DOWN), (half, _ACROSS), (quarter, _DOWN), (quarter, _ACROSS)]
    details = [_curvature(picture, order, patches_wh) for picture, order in measures]
    return cv2.merge([*cv2.split(cv2.resize(rgb, patches_wh)), *details])


def _curvature(grey: Array, order_xy: tuple[int, int], patches_wh: tuple[int, int]) -> Array:
    """A blur spreads an edge out, which keeps its slope's sum and loses its curvature."""
    curvature = cv2.convertScaleAbs(cv2.Sobel(grey, cv2.CV_16S, *order_xy, ksize=1), alpha=6)
    return cv2.LUT(resize(curvature, patches_wh), _LOGARITHMIC)
