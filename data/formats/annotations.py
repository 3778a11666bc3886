"""Label Studio and labelme JSON, as masks."""

import base64
import io
import json
import math
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import Any
from urllib.parse import unquote

import numpy as np
from PIL import Image, ImageDraw

from core.classes import OBSTACLE, SKY, UNKNOWN, WATER, Array, Mask
from core.errors import InputError
from core.photos import MAX_MEGAPIXELS, read_photo

MAX_FILE_MB = 500
# In painting order: an obstacle is never lost under water that was drawn after it.
NAMES = {
    WATER: "water sea ocean lake river vatten hav",
    SKY: "sky cloud himmel",
    UNKNOWN: "unknown ignore void unlabeled unlabelled",
    OBSTACLE: "obstacle unsafe object boat ship sailboat kayak vessel buoy person swimmer mast "
    "land shore rock skerry pier dock bridge building tree hinder båt",
}
_VALUES = {name: value for value, names in NAMES.items() for name in names.split()}

Region = tuple[str, Array]  # A label's name, and where it is.


@dataclass(frozen=True)
class Annotation:
    """One photo's labels. Its names are best first: Label Studio prefixes what is uploaded."""

    photo_names: tuple[str, ...]
    regions: Callable[[], Iterator[Region]]
    embedded_photo: bytes | None = None

    def mask(self, *, name: str) -> Mask:
        try:
            layers: dict[int, Array] = {}
            for label, region in self.regions():
                value = _value_of(label)
                layers[value] = layers.get(value, False) | region
            if not layers:
                raise InputError("has no labelled regions")
            mask = np.full(next(iter(layers.values())).shape, UNKNOWN, np.uint8)
            for value in NAMES:
                mask[layers.get(value, False)] = value
            return mask
        except InputError as error:
            raise InputError(f"{name}: {error}") from error
        except (KeyError, IndexError, TypeError, ValueError, OverflowError) as error:
            raise InputError(f"{name}: a shape is damaged ({error!r})") from error


def read_annotations(path: Path, *, name: str) -> list[Annotation]:
    if path.stat().st_size > MAX_FILE_MB * 1e6:
        raise InputError(f"{name}: larger than the limit of {MAX_FILE_MB} MB")
    try:
        document = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name}: not valid JSON: {error}") from error
    try:
        if isinstance(document, dict) and "shapes" in document:
            photo = base64.b64decode(document.get("imageData") or "") or None
            names = (PureWindowsPath(document["imagePath"]).name, path.name)
            return [Annotation(names, partial(_labelme_regions, document), photo)]
        tasks = document if isinstance(document, list) else [document]
        return [_label_studio_task(task) for task in tasks]
    except (KeyError, TypeError, ValueError, AttributeError, StopIteration) as error:
        raise InputError(f"{name}: not a Label Studio or labelme export") from error


def _value_of(label: str) -> int:
    word = re.sub(r"^[\W_]+|[\W\d_]+$", "", unicodedata.normalize("NFC", label).casefold())
    value = _VALUES.get(word, _VALUES.get(word.removesuffix("s")))
    if value is None:
        raise InputError(f"the label {label!r} is not known; rename it obstacle, water or sky")
    return value


def _blank(width: int, height: int) -> Image.Image:
    if width * height > MAX_MEGAPIXELS * 1e6:
        raise InputError(f"its size is over the limit of {MAX_MEGAPIXELS} megapixels")
    return Image.new("1", (width, height))


def _corners(points: object) -> Array:
    corners = np.array(points, float)
    if not np.isfinite(corners).all():
        raise InputError("a corner of a shape is not a number")
    return corners


def _labelme_regions(document: dict[str, Any]) -> Iterator[Region]:
    for shape in document["shapes"]:
        layer = _blank(int(document["imageWidth"]), int(document["imageHeight"]))
        draw = ImageDraw.Draw(layer)
        points = [(x, y) for x, y in _corners(shape["points"]).tolist()]
        match shape.get("shape_type") or "polygon":
            case "polygon" | "oriented_rectangle":
                draw.polygon(points, fill=1)
            case "rectangle":
                draw.rectangle([*np.min(points, axis=0), *np.max(points, axis=0)], fill=1)
            case "circle":
                draw.circle(points[0], math.dist(*points), fill=1)
            case "line" | "linestrip":
                draw.line(points, fill=1, width=5)
            case "point":
                draw.circle(points[0], 5, fill=1)
            case "mask":
                stencil = read_photo(base64.b64decode(shape["mask"]))[..., 0] > 0
                layer.paste(Image.fromarray(stencil), (int(points[0][0]), int(points[0][1])))
            case other:
                raise InputError(f"shapes of the type {other!r} cannot be read")
        yield shape["label"], np.asarray(layer)


def _label_studio_task(task: dict[str, Any]) -> Annotation:
    data = task.get("data", task)
    address = data.get("image") or next(v for v in data.values() if isinstance(v, str) and "/" in v)
    name = PureWindowsPath(unquote(address.split("?d=")[-1].split("?")[0])).name
    if "data" in task:
        done = [a for a in task["annotations"] if not a.get("was_cancelled")]
        results = [result | result["value"] for a in done[-1:] for result in a["result"]]
    else:  # The JSON-MIN export.
        results = [result for value in task.values() if isinstance(value, list) for result in value]
    names = (name, re.sub(r"^[0-9a-f]{8}-", "", name))
    return Annotation(names, partial(_label_studio_regions, results))


def _label_studio_regions(results: list[dict[str, Any]]) -> Iterator[Region]:
    for result in results:
        labels = next((value for key, value in result.items() if key.endswith("labels")), None)
        if not labels:
            continue  # A choice or a note about the whole photo.
        layer = _blank(int(result["original_width"]), int(result["original_height"]))
        if "rle" in result:
            rgba = _unpack_brush(bytes(result["rle"]), 4 * layer.width * layer.height)
            yield labels[0], rgba[3::4].reshape(layer.height, layer.width) > 127
        elif "points" in result:
            corners = _corners(result["points"]) * layer.size / 100
            ImageDraw.Draw(layer).polygon(corners.ravel().tolist(), fill=1)
            yield labels[0], np.asarray(layer)
        else:
            raise InputError("only Label Studio's brush and polygon labels can be read")


def _unpack_brush(packed: bytes, size: int) -> Array:
    """A bit stream: a count, a word size, four run-length sizes, then runs or literal words."""
    bits = io.BytesIO((np.unpackbits(np.frombuffer(packed, np.uint8)) + ord("0")).tobytes())

    def take(count: int) -> int:
        return int(bits.read(count), 2)

    if take(32) != size:
        raise InputError("a brush label does not have the size of its photo")
    word_bits = take(5) + 1
    length_bits = [take(4) + 1 for _ in range(4)]
    values, at = np.zeros(size, np.uint8), 0
    while at < size:
        is_run, length = take(1), take(length_bits[take(2)]) + 1
        values[at : at + length] = [take(word_bits) for _ in range(1 if is_run else length)]
        at += length
    return values
