"""Shapes to a mask."""

from collections.abc import Mapping, Sequence

import numpy as np
from PIL import Image, ImageDraw

from core.classes import OBSTACLE, SKY, UNKNOWN, WATER, Array, Mask
from core.errors import InputError
from core.photos import MAX_MEGAPIXELS
from data.formats.annotations.shapes import Shape, Size, damage_named

# Within a layer, an obstacle is never lost under water that was drawn after it.
ORDER = (WATER, SKY, UNKNOWN, OBSTACLE)
LINE_PX = 5
BURIED = 0.9  # The share of a shape that must be covered for it to count as lost.

Patch = tuple[tuple[slice, slice], Array]  # A box in the mask, and where in it the shape is.


def require_paintable(size_wh: Size) -> None:
    if min(size_wh) < 1:
        raise InputError("does not give the size of its photo")
    if size_wh[0] * size_wh[1] > MAX_MEGAPIXELS * 1e6:
        raise InputError(f"its size is over the limit of {MAX_MEGAPIXELS} megapixels")


def paint(
    shapes: Sequence[Shape], classes: Mapping[str, int], size_wh: Size
) -> tuple[Mask, list[str]]:
    """The mask, and remarks for the user. What no shape covers is unknown."""
    require_paintable(size_wh)
    mask = np.full(size_wh[::-1], UNKNOWN, np.uint8)
    areas, remarks = [], []
    in_order = sorted(shapes, key=lambda shape: (shape.layer, ORDER.index(classes[shape.name])))
    for shape in in_order:
        box, inside = patch_of(shape, size_wh)
        np.copyto(mask[box], classes[shape.name], where=inside)
        areas.append(np.count_nonzero(inside))
        if not areas[-1]:
            remarks.append(f"a {shape.name!r} is empty or lies off the photo")
    # Nobody draws a boat in order to bury it under the sea. A backdrop, which is larger than all
    # that comes after it, is meant to be covered.
    for number, shape in enumerate(in_order):
        is_small = 0 < areas[number] < max(areas[number:])
        if classes[shape.name] == OBSTACLE and is_small:
            box, inside = patch_of(shape, size_wh)
            if np.mean(mask[box][inside] != OBSTACLE) > BURIED:
                mask[box][inside] = OBSTACLE
                remarks.append(f"a {shape.name!r} was hidden under a later shape, and is kept")
    return mask, remarks


def patch_of(shape: Shape, size_wh: Size) -> Patch:
    if shape.stencil:
        with damage_named():
            stencil = shape.stencil()
        origin = shape.points[0].astype(int)
        left, top = origin.clip(0, size_wh)
        right, bottom = (origin + stencil.shape[::-1]).clip(0, size_wh)
        inside = stencil[top - origin[1] :, left - origin[0] :][: bottom - top, : right - left]
    else:
        left, top = (shape.points.min(axis=0) - LINE_PX).astype(int).clip(0, size_wh)
        right, bottom = (shape.points.max(axis=0) + LINE_PX).astype(int).clip(0, size_wh)
        canvas = Image.new("1", (int(right - left), int(bottom - top)))
        points = (shape.points - (left, top)).ravel().tolist()
        if shape.is_line:
            ImageDraw.Draw(canvas).line(points, fill=1, width=LINE_PX)
        else:
            ImageDraw.Draw(canvas).polygon(points, fill=1)
        inside = np.asarray(canvas, bool).reshape(bottom - top, right - left)
    return (slice(top, bottom), slice(left, right)), inside
