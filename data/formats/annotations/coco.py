"""COCO's instances: polygons, run-length masks and boxes."""

import warnings
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pycocotools.mask

from core.classes import Array
from core.errors import InputError
from data.formats.annotations.shapes import Annotation, Shape, Size, box, corners, from_runs

Json = dict[str, Any]


def read_coco(file: Path, document: Json) -> Iterator[Annotation]:
    names = {category["id"]: category["name"] for category in document["categories"]}
    by_photo = defaultdict(list)
    for instance in document["annotations"]:
        if "segments_info" in instance:
            raise InputError("panoptic labels cannot be read; export instances or semantic masks")
        by_photo[instance["image_id"]].append(instance)
    ids = {image["id"] for image in document["images"]}
    if len(ids) < len(document["images"]):
        raise InputError("two of its photos have the same id, so their labels cannot be told apart")
    if strays := by_photo.keys() - ids:
        raise InputError(f"has labels for a photo with the id {strays.pop()!r}, but lists none")
    # The photos of `instances_val.json` are in a folder named `val`.
    kind, _, subset = file.stem.partition("_")
    folder = f"{subset}/" if kind == "instances" and subset else ""
    for image in document["images"]:
        size_wh = int(image["width"]), int(image["height"])
        read = partial(_shapes, by_photo[image["id"]], names, size_wh)
        yield Annotation(file, folder + image["file_name"], size_wh, read, is_one_of_many=True)


def _shapes(instances: list[Json], names: dict[int, str], size_wh: Size) -> Iterator[Shape]:
    for instance in instances:
        if instance["category_id"] not in names:
            raise InputError(f"the category {instance['category_id']!r} is not listed")
        name, outline = names[instance["category_id"]], instance.get("segmentation")
        if isinstance(outline, dict):
            yield Shape(name, corners([0, 0]), stencil=partial(_stencil, outline, size_wh))
        elif outline:
            yield from (Shape(name, corners(polygon)) for polygon in outline)
        else:
            left, top, width, height = map(float, instance["bbox"])
            yield Shape(name, box(left, top, left + width, top + height))


def _stencil(runs: Json, size_wh: Size) -> Array:
    if tuple(runs["size"]) != size_wh[::-1]:
        raise InputError("a mask does not have the size of its photo")
    if isinstance(runs["counts"], list):
        return from_runs(runs["counts"], size_wh).T  # COCO counts down the columns.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        stencil = pycocotools.mask.decode(runs)
    # The library makes up the rest of a mask that is cut off. Such a mask is packed differently.
    if pycocotools.mask.encode(stencil)["counts"].decode() != runs["counts"]:
        raise InputError("a mask is cut off or damaged")
    return np.asarray(stencil > 0)
