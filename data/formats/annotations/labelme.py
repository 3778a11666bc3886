"""labelme's JSON, which AnyLabeling and X-AnyLabeling write too."""

import base64
import json
import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from core.classes import Array
from core.photos import read_photo
from data.formats.annotations.shapes import Annotation, Shape, box, corners, damage_named, oval

POINT_RADIUS_PX = 5


def read_labelme(file: Path, document: dict[str, Any]) -> Annotation:
    return Annotation(
        file,
        document.get("imagePath") or "",
        (int(document["imageWidth"]), int(document["imageHeight"])),
        partial(_shapes, document["shapes"]),
        embedded_photo=partial(_embedded_photo, file) if document.get("imageData") else None,
    )


def _embedded_photo(file: Path) -> bytes:
    """Read again when it is wanted: a folder's photos would not all fit in memory."""
    with damage_named():
        return base64.b64decode(json.loads(file.read_bytes())["imageData"])


def _shapes(drawn: list[dict[str, Any]]) -> Iterator[Shape | str]:
    for layer, each in enumerate(drawn):
        shape, points = partial(Shape, each["label"], layer=layer), corners(each["points"])
        match each.get("shape_type") or "polygon":
            case "polygon" | "oriented_rectangle" | "rotation" | "quadrilateral":
                yield shape(points)
            case "rectangle":
                yield shape(box(*points.min(axis=0), *points.max(axis=0)))
            case "circle":
                yield shape(oval(points[0], [math.dist(*points)] * 2))
            case "line" | "linestrip":
                yield shape(points, is_line=True)
            case "point":
                yield shape(oval(points[0], [POINT_RADIUS_PX] * 2))
            case "mask":
                yield shape(points[:1], stencil=partial(_stencil, each["mask"]))
            case other:
                raise ValueError(f"shapes of the type {other!r} cannot be read")


def _stencil(png_base64: str) -> Array:
    return read_photo(base64.b64decode(png_base64), name="a mask shape")[..., 0] > 0
