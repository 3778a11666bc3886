"""What moves with the camera, and so proves nothing about its aim: captions and its own housing."""

import cv2
import numpy as np

from core.classes import Array, Rgb

BORDER = 0.15  # Of the frame's height. Cameras write along the top and the bottom.
INK_CONTRAST = 35
LINE_HEIGHT_PX = (6, 44)
LEAST_STROKES = 6  # That a level line through the middle of a caption crosses.
MARGIN_PX = 6
HOUSING_GREY = 45
HOUSING_DETAIL = 5
SMALLEST_HOUSING = 0.004  # Of the frame's area.


def find_captions(picture: Rgb) -> Array:
    """The pixels of lines of text. `picture` is the median of many frames, so it has no glitter."""
    grey = picture.min(axis=2)
    stroke = np.ones((7, 7), np.uint8)
    light, dark = (
        cv2.morphologyEx(grey, way, stroke) for way in (cv2.MORPH_TOPHAT, cv2.MORPH_BLACKHAT)
    )
    # Text is white, or black, and stands out from what is round it.
    ink = ((light > INK_CONTRAST) & (grey > 150)) | (
        (dark > INK_CONTRAST) & (picture.max(axis=2) < 25)
    )
    border_px = round(BORDER * len(grey))
    ink[border_px:-border_px] = False
    lines = cv2.morphologyEx(ink.view(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 21), np.uint8))
    _, _, boxes, _ = cv2.connectedComponentsWithStats(lines)
    captions = np.zeros(grey.shape, bool)
    for left, top, width, height, area in boxes[1:].tolist():
        inside = ink[top : top + height, left : left + width]
        strokes = np.median((inside[:, 1:] & ~inside[:, :-1]).sum(axis=1))
        is_a_line = LINE_HEIGHT_PX[0] <= height <= LINE_HEIGHT_PX[1] and width > 2.5 * height
        if is_a_line and strokes >= LEAST_STROKES and area > 0.5 * width * height:
            rows = slice(max(0, top - MARGIN_PX), top + height + MARGIN_PX)
            # Digits that change are faint in a median, and a clock has them at its end.
            captions[rows, max(0, left - 2 * height) : left + width + 2 * height] = True
    return captions


def find_housing(picture: Rgb, is_solid: Array) -> Array:
    """The pixels of what is dark and plain along the frame's edge, or hangs from its top."""
    grey = cv2.blur(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), (3, 3))
    detail = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8))
    is_plain = detail <= HOUSING_DETAIL
    housing = np.zeros(grey.shape, bool)
    for kind, may_be_below in (
        (is_plain & (grey < HOUSING_GREY), True),
        (is_plain & is_solid, False),
    ):
        count, labels, stats, _ = cv2.connectedComponentsWithStats(kind.view(np.uint8))
        edges = (
            [labels[0], labels[-1], labels[:, 0], labels[:, -1]] if may_be_below else [labels[0]]
        )
        is_housing = np.isin(np.arange(count), np.concatenate(edges))
        is_housing &= stats[:, cv2.CC_STAT_AREA] > SMALLEST_HOUSING * grey.size
        is_housing[0] = False
        housing |= np.take(is_housing, labels.astype(int))
    return housing
