"""Label Studio's JSON and JSON-MIN exports, and the files that it writes to a target storage."""

import io
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np

from core.classes import Array
from core.errors import InputError
from data.formats.annotations.shapes import Annotation, Shape, Size, box, corners, oval, turned

Json = dict[str, Any]
_GEOMETRY = ("points", "rle", "x", "y", "width", "height", "radiusX", "radiusY")


def is_label_studio(task: object) -> bool:
    return isinstance(task, dict) and bool(task.keys() & {"data", "task", "annotation_id", "id"})


def read_task(file: Path, task: Json) -> Iterator[Annotation]:
    """One annotation for each person who labelled the task, unless one is the ground truth."""
    if "result" in task:  # A target storage has the task inside the annotation.
        task = task["task"] | {"annotations": [task]}
    if "data" in task:
        done = [each for each in task["annotations"] if not each.get("was_cancelled")]
        done = [each for each in done if each.get("ground_truth")] or done
        versions = [(_author(each, number), _regions(each)) for number, each in enumerate(done, 1)]
    else:  # JSON-MIN has the regions among the task's other values.
        listed = [each for value in task.values() if isinstance(value, list) for each in value]
        regions = [each for each in listed if isinstance(each, dict) and "original_width" in each]
        versions = [(f"person {task.get('annotator', 1)}", regions)]
    for author, regions in versions or [("", [])]:
        first = regions[0] if regions else {"original_width": 0, "original_height": 0}
        size_wh = int(first["original_width"]), int(first["original_height"])
        yield Annotation(
            file,
            _photo_path(task.get("data", task)),
            size_wh,
            partial(_shapes, regions, size_wh),
            is_one_of_many=True,
            is_drawn_upright=True,
            author=author,
        )


def _author(annotation: Json, number: int) -> str:
    person = annotation.get("completed_by") or number
    return f"person {person['id'] if isinstance(person, dict) else person}"


def _regions(annotation: Json) -> list[Json]:
    """Without relations, and without choices about the whole photo."""
    results = annotation["result"]
    return [each | each["value"] for each in results if "original_width" in each]


def _photo_path(data: Json) -> str:
    addresses = [value for value in data.values() if isinstance(value, str) and "/" in value]
    address = data.get("image") or addresses[0]
    path = unquote(address.split("?d=")[-1].split("?")[0])
    return re.sub(r"^.*/upload/\d+/", "", path)  # Those folders are Label Studio's own.


def _shapes(regions: list[Json], size_wh: Size) -> Iterator[Shape | str]:
    for region, names in _named(regions):
        if "rle" in region:
            unpack = partial(_unpack_brush, bytes(region["rle"]), size_wh)
            shape = partial(Shape, points=corners([0, 0]), stencil=unpack)
        elif (points := _outline(region, np.array(size_wh) / 100)) is not None:
            shape = partial(Shape, points=points)
        elif "x" in region:
            yield "its key points have no area, and are left out"
            continue
        elif names:
            raise InputError("only brushes, polygons, rectangles and ellipses can be read")
        else:
            continue
        if not names:
            yield "a region has no class, and is marked unknown"
        yield from (shape(name) for name in names or ["unknown"])


def _named(regions: list[Json]) -> list[tuple[Json, list[str]]]:
    """Some set-ups give a region twice: once as it was drawn, and once with its class."""
    merged: dict[str, Json] = {}
    names: dict[str, list[str]] = {}
    for region in regions:
        key = repr([region.get(part) for part in _GEOMETRY])
        merged.setdefault(key, region)
        given = [name for part in region if part.endswith("labels") for name in region[part]]
        names.setdefault(key, []).extend(given)
    return [(region, names[key]) for key, region in merged.items()]


def _outline(region: Json, px_per_percent: Array) -> Array | None:
    if "points" in region:
        return np.asarray(corners(region["points"]) * px_per_percent)
    if "radiusX" in region:
        points = oval((0, 0), (region["radiusX"], region["radiusY"]))
    elif "height" in region:
        points = box(0, 0, region["width"], region["height"])
    else:
        return None
    # A rectangle turns about its upper left corner, and an ellipse about its centre.
    anchor = np.array([region["x"], region["y"]], float) * px_per_percent
    return turned(points * px_per_percent + anchor, region.get("rotation") or 0, about=anchor)


def _unpack_brush(packed: bytes, size_wh: Size) -> Array:
    """A bit stream: a count, a word size, four run-length sizes, then runs or literal words."""
    bits = io.BytesIO((np.unpackbits(np.frombuffer(packed, np.uint8)) + ord("0")).tobytes())

    def take(count: int) -> int:
        return int(bits.read(count), 2)

    size = 4 * size_wh[0] * size_wh[1]
    if take(32) != size:
        raise InputError("a brush label does not have the size of its photo")
    word_bits = take(5) + 1
    length_bits = [take(4) + 1 for _ in range(4)]
    rgba, at = np.zeros(size, np.uint8), 0
    while at < size:
        is_run, length = take(1), take(length_bits[take(2)]) + 1
        rgba[at : at + length] = [take(word_bits) for _ in range(1 if is_run else length)]
        at += length
    return rgba[3::4].reshape(size_wh[::-1]) > 127
