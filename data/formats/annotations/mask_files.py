"""Mask pictures from any tool. A legend names their classes, or they are ours, or nobody knows."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags

from core.classes import OBSTACLE, SKY, UNKNOWN, WATER, Mask
from core.errors import InputError
from core.photos import open_image
from data.formats.annotations.codes import MASK, VOC_NUMBERS, read_codes
from data.formats.annotations.legends import Colour, Legend
from data.formats.annotations.names import CLASSES
from data.formats.annotations.shapes import Annotation, Shape, corners
from data.formats.masks import LARS_UNKNOWN, read_mask

SAMPLE_PX = 640
_NO_CLASS = ((0, 0, 0), UNKNOWN, LARS_UNKNOWN)


def read_mask_file(file: Path, legend: Legend | None) -> Annotation:
    """Without a legend, its values are taken to be ours."""
    with open_image(file, name=MASK) as image:
        if image.format == "JPEG":
            raise InputError("JPEG smears the values of a mask; save it as PNG")
        is_on_its_side = image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
        size_wh = image.size[::-1] if is_on_its_side else image.size
    read = partial(_our_shapes, file) if legend is None else partial(_their_shapes, file, legend)
    return Annotation(file, "", size_wh, read)


def are_ours(files: Sequence[Path]) -> bool:
    """Whether a set of masks surely holds our values or the thesis's colours.

    Many tools number their classes 0, 1 and 2, or paint water blue. So at least half of the set
    must also look like a view of the sea when it is read as ours.
    """
    votes = []
    for file in files:
        try:
            regions, codes = read_codes(file, side_px=SAMPLE_PX)
        except InputError:
            continue  # It is named when it is imported.
        try:
            whole = read_mask(file)
        except InputError:
            return False
        mask = cv2.resize(whole, regions.shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT)
        unread = cv2.erode((mask == UNKNOWN).astype(np.uint8), np.ones((3, 3), np.uint8)) > 0
        unread_numbers = set(np.unique(regions[unread]).tolist())
        if any(code not in _NO_CLASS for n, code in enumerate(codes) if n in unread_numbers):
            return False
        votes.append(_looks_like_the_sea(mask, is_numbered=isinstance(codes[0], int)))
    return 2 * sum(votes) >= len(votes)


def _looks_like_the_sea(mask: Mask, *, is_numbered: bool) -> bool:
    rows = {value: np.nonzero(mask == value)[0] for value in (SKY, WATER, OBSTACLE)}
    if len(rows[OBSTACLE]) < 0.01 * mask.size:  # A gull may fly above most of the sky.
        del rows[OBSTACLE]
    depths = {value: float(found.mean()) for value, found in rows.items() if len(found)}
    top_down = sorted(depths, key=depths.__getitem__)
    is_sky_on_top = top_down[:1] == [SKY] and depths[SKY] < len(mask) / 2
    if is_numbered:
        return is_sky_on_top and top_down[-1] == WATER
    return is_sky_on_top or SKY not in depths


def _our_shapes(file: Path) -> Iterator[Shape]:
    mask = read_mask(file, name=MASK)
    for name, value in CLASSES.items():
        if (mask == value).any():
            yield Shape(name, corners([0, 0]), stencil=partial(np.equal, mask, value))


def _their_shapes(file: Path, legend: Legend) -> Iterator[Shape]:
    regions, codes = read_codes(file, by_colour=bool(legend.colours))
    is_voc = all(code in VOC_NUMBERS for code in codes) and not legend.colours
    for number, code in enumerate(codes):
        name = _name_of(VOC_NUMBERS[code] if is_voc and isinstance(code, tuple) else code, legend)
        yield Shape(name, corners([0, 0]), stencil=partial(np.equal, regions, number))


def _name_of(code: int | Colour, legend: Legend) -> str:
    if isinstance(code, tuple):
        return legend.colours.get(code) or "#" + bytes(code).hex()
    # Among numbered classes, 255 marks what is left out. In a black and white mask it is a class.
    is_left_out = code == LARS_UNKNOWN and len(legend.numbers) > 2 and code not in legend.numbers
    return "unknown" if is_left_out else legend.name_of(code)
