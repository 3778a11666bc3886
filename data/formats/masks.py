"""Mask files in the encodings that people have, and resizing that keeps thin obstacles."""

from pathlib import Path

import cv2
import numpy as np
from PIL import ImageOps

from core.classes import CHANNEL_VALUES, OBSTACLE, SKY, UNKNOWN, WATER, Array, Mask
from core.errors import InputError
from core.photos import open_image

LARS_UNKNOWN = 255


def read_mask(source: Path | bytes, *, name: str | None = None) -> Mask:
    """Read class values (grey or palette indices) or the thesis's red, green and blue."""
    name = name or str(source)
    with open_image(source, name=name) as image:
        ImageOps.exif_transpose(image, in_place=True)
        colours = np.asarray(image.convert("RGB")) if image.mode not in ("L", "I;16") else None
        indices = np.asarray(image) if image.mode in ("L", "P", "I;16") else None
    if colours is not None:
        painted = _from_colours(colours)
        # An optimiser may turn an RGB mask into a palette in any order, so pure colours win.
        if painted is not None:
            return painted
        if indices is None or (_is_grey(colours) and colours.max() in (1, 2, 4)):
            if not _is_grey(colours):
                raise InputError(f"{name}: has colours other than red, green and blue")
            indices = colours[..., 0]
    assert indices is not None
    bins = 256**indices.itemsize
    values = set(np.flatnonzero(cv2.calcHist([indices], [0], None, [bins], [0, bins])).tolist())
    if strange := sorted(values - {*CHANNEL_VALUES.tolist(), LARS_UNKNOWN}):
        shown = ", ".join(map(str, strange[:6]))
        raise InputError(f"{name}: holds the value {shown}; a mask holds 0, 1, 2, 4 or 255")
    if values == {OBSTACLE, LARS_UNKNOWN}:
        raise InputError(f"{name}: is black and white, which does not tell water, obstacle and sky")
    return np.where(indices == LARS_UNKNOWN, UNKNOWN, indices).astype(np.uint8)


def _is_grey(colours: Array) -> bool:
    return bool((colours == colours[..., :1]).all())


def _from_colours(colours: Array) -> Mask | None:
    """None unless the picture is plainly red, green and blue. Blended edges become unknown."""
    mask = np.full(colours.shape[:2], UNKNOWN, np.uint8)
    for channel, value in enumerate((OBSTACLE, WATER, SKY)):
        low, high = np.zeros(3), np.full(3, 90.0)
        low[channel], high[channel] = 165, 255
        mask[cv2.inRange(colours, low, high) > 0] = value
    unpainted = cv2.inRange(colours, np.zeros(3), np.full(3, 20.0)) > 0
    blended = (mask == UNKNOWN) & ~unpainted
    return mask if (mask != UNKNOWN).any() and blended.mean() < 0.05 else None


def resize_mask(mask: Mask, size_wh: tuple[int, int]) -> Mask:
    """Nearest neighbour, except that an obstacle too thin to be sampled is kept."""
    if mask.shape[::-1] == size_wh:
        return mask
    resized = cv2.resize(mask, size_wh, interpolation=cv2.INTER_NEAREST_EXACT)
    factor = max(mask.shape[1] / size_wh[0], mask.shape[0] / size_wh[1])
    if factor > 1:
        obstacle = (mask == OBSTACLE).astype(np.uint8)
        thin_px = int(factor + 1) | 1  # An odd number, so that the kernel has a middle.
        kernel = np.ones((thin_px, thin_px), np.uint8)
        rows, columns = np.nonzero(cv2.morphologyEx(obstacle, cv2.MORPH_TOPHAT, kernel))
        resized[
            ((rows + 0.5) * size_wh[1] / mask.shape[0]).astype(int),
            ((columns + 0.5) * size_wh[0] / mask.shape[1]).astype(int),
        ] = OBSTACLE
    return resized


def resize_marks(marks: Array, like: Array) -> Array:
    """Booleans, to the height and width of `like`."""
    size_wh = like.shape[1::-1]
    return cv2.resize(marks.astype(np.uint8), size_wh, interpolation=cv2.INTER_NEAREST_EXACT) > 0
