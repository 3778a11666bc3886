"""A label is a first mask plus a list of edits. Edits are in fractions of the photo."""

import uuid
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

import cv2
import numpy as np

from core.classes import OBSTACLE, SKY, UNKNOWN, WATER, Array, Mask

Point = tuple[float, float]
_SHIFT = 4  # OpenCV draws to a sixteenth of a pixel.


@dataclass(frozen=True)
class Edit:
    tool: Literal["brush", "polygon", "horizon", "fill", "clear"]
    value: int = UNKNOWN
    points: tuple[Point, ...] = ()
    width: float = 0.0  # Of a brush, as a fraction of the photo's width.
    # Names this one edit, so that sending it twice cannot add it twice.
    key: str = field(default_factory=lambda: uuid.uuid4().hex)
    author: str = ""  # Who may undo it. Empty: anyone.


def _fixed_point(points: Iterable[Point], mask: Mask) -> Array:
    pixels = np.array(list(points)) * mask.shape[::-1] - 0.5
    return np.asarray((pixels * 2**_SHIFT).round(), np.int32)


def apply_edit(mask: Mask, edit: Edit) -> None:
    height, width = mask.shape
    match edit.tool:
        case "brush":
            # The first point twice, so that a tap leaves a dot.
            path = _fixed_point((edit.points[0], *edit.points), mask)
            thickness = max(1, round(edit.width * width))
            cv2.polylines(mask, [path], False, (edit.value,), thickness, cv2.LINE_8, _SHIFT)
        case "polygon":
            cv2.fillPoly(mask, [_fixed_point(edit.points, mask)], (edit.value,), shift=_SHIFT)
        case "horizon":
            (x0, y0), (x1, y1) = edit.points
            slope = (y1 - y0) / (x1 - x0) if x1 != x0 else 0
            line = y0 + ((np.arange(width) + 0.5) / width - x0) * slope
            is_above = ((np.arange(height) + 0.5) / height)[:, None] < line
            sides = np.where(is_above, np.uint8(SKY), np.uint8(WATER))
            np.copyto(mask, sides, where=mask != OBSTACLE)
        case "fill":
            mask[mask == UNKNOWN] = edit.value
        case "clear":
            mask[:] = UNKNOWN


def rasterise(base: Mask, edits: Iterable[Edit]) -> Mask:
    mask = base.copy()
    for edit in edits:
        apply_edit(mask, edit)
    return mask
