"""The numbers or colours that a mask picture uses, whatever they stand for."""

from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps

from core.classes import Array
from core.errors import InputError
from core.photos import open_image
from data.formats.annotations.legends import Colour

MOST_CLASSES = 32
MASK = "the mask"


def _voc_colour(number: int) -> Colour:
    """Pascal VOC deals a number's bits out to red, green and blue, from the brightest bit down."""
    return tuple(
        sum((number >> (3 * turn + channel) & 1) << (7 - turn) for turn in range(3))
        for channel in range(3)
    )


VOC_NUMBERS = {_voc_colour(number): number for number in range(256)}


def read_codes(
    file: Path, *, by_colour: bool = False, side_px: int | None = None
) -> tuple[Array, list[int | Colour]]:
    """For each pixel, its place in the list of the numbers or colours that the file uses."""
    with open_image(file, name=MASK) as image:
        ImageOps.exif_transpose(image, in_place=True)
        seen = _sample(image, side_px) if side_px else image
        packed, are_colours = _packed(seen, by_colour=by_colour)
    is_edge = packed[1:, :] != packed[:-1, :]
    used = np.unique(np.concatenate([packed[0], packed[1:][is_edge]]))
    if len(used) > MOST_CLASSES:  # Its edges are blended. Only colours that fill an area count.
        exact, around = packed.astype(np.float32), np.ones((5, 5), np.uint8)
        used = np.unique(packed[cv2.erode(exact, around) == cv2.dilate(exact, around)])
    if not 0 < len(used) <= MOST_CLASSES:
        raise InputError(f"has over {MOST_CLASSES} colours, so it is not a mask")
    regions = np.full(packed.shape, len(used), np.uint8)
    for number, code in enumerate(used):
        regions[packed == code] = number
    return regions, [tuple(code.to_bytes(3)) if are_colours else code for code in used.tolist()]


def _sample(image: Image.Image, side_px: int) -> Image.Image:
    size_wh = min(image.width, side_px), min(image.height, side_px)
    return image.resize(size_wh, Image.Resampling.NEAREST)


def _packed(image: Image.Image, *, by_colour: bool) -> tuple[Array, bool]:
    """One number for each pixel, and whether that is a colour."""
    if image.mode in ("L", "I", "I;16"):
        return np.asarray(image), False
    red, green, blue = (np.asarray(band) for band in image.convert("RGB").split())
    is_grey = np.array_equal(red, green) and np.array_equal(red, blue)
    colours = red.astype(np.int32) << 16 | green.astype(np.int32) << 8 | blue
    is_nearly_black = is_grey and 0 < red.max() < MOST_CLASSES  # Class numbers, saved as colours.
    if by_colour and not is_nearly_black:
        return colours, True
    if is_nearly_black or (is_grey and image.mode != "P"):
        return red, False
    if image.mode == "P" and not _has_telling_colours(image):
        return np.asarray(image), False
    return colours, True


def _has_telling_colours(palette_image: Image.Image) -> bool:
    """An optimiser keeps only the colours in use, in any order. Well-known ones still tell."""
    colours = [colour for _, colour in palette_image.convert("RGB").getcolors() or []]
    if len(palette_image.getpalette() or []) > 3 * len(colours):
        return False
    pure = ((0, 0, 0), (255, 0, 0), (0, 255, 0), (0, 0, 255))
    return all(c in VOC_NUMBERS for c in colours) or all(c in pure for c in colours)


def looks_like_a_mask(file: Path, *, is_named_as_one: bool) -> bool:
    """A mask has a few colours, in flat areas. Even a photo of fog has noise."""
    try:
        with open_image(file, name=MASK) as image:
            is_jpeg = image.format in ("JPEG", "MPO", "HEIF")
            if is_jpeg and not is_named_as_one:
                return False
            sample, _ = _packed(_sample(image, 256), by_colour=False)
    except InputError:
        return is_named_as_one
    counts = np.sort(np.unique(sample, return_counts=True)[1])
    main_share = counts[-MOST_CLASSES // 2 :].sum() / sample.size
    is_flat = np.mean(sample[:, 1:] == sample[:, :-1]) > 0.85
    if is_named_as_one:
        return bool(main_share > 0.8 and (is_flat or not is_jpeg))
    return bool(main_share > 0.95 and is_flat)
