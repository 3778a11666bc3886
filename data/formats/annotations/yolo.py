"""YOLO's text files, which are Roboflow's usual export: a box or a polygon on each line."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from core.errors import InputError
from data.formats.annotations.legends import Legend, read_text
from data.formats.annotations.shapes import Annotation, Shape, box, corners

_FIRST_LINE = re.compile(rb"\W*\d+(\.0*)?([ \t]+[-+\d.,eE]+){4}")


def is_yolo(file: Path) -> bool:
    with file.open("rb") as stream:
        return bool(_FIRST_LINE.match(stream.read(200)))


def read_yolo(file: Path, legend: Legend) -> Annotation:
    return Annotation(file, "", None, partial(_shapes, file, legend))


def _shapes(file: Path, legend: Legend) -> Iterator[Shape]:
    for line_number, line in enumerate(read_text(file).splitlines(), 1):
        if not line.strip():
            continue
        value, *numbers = map(float, line.split())
        is_box, is_polygon = len(numbers) == 4, len(numbers) >= 6 and len(numbers) % 2 == 0
        if not (is_box or is_polygon) or not all(-0.1 < number < 1.1 for number in numbers):
            raise InputError(f"line {line_number} is no box or polygon in fractions of the photo")
        points = corners(numbers)
        if is_box:
            centre, size = points
            points = box(*(centre - size / 2), *(centre + size / 2))
        yield Shape(legend.name_of(int(value)), points)
