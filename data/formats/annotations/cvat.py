"""CVAT's own XML, for images."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from xml.etree.ElementTree import Element

from core.errors import InputError
from data.formats.annotations.painting import require_paintable
from data.formats.annotations.shapes import Annotation, Shape, box, corners, from_runs, oval, turned


def read_cvat(file: Path, root: Element) -> Iterator[Annotation]:
    if root.find("track") is not None:
        raise InputError("has tracks, which name no photos; export it as CVAT for images")
    for image in root.iterfind("image"):
        # A project's export keeps each subset's photos in a folder of that name.
        photo_path = "/".join(filter(None, [image.get("subset"), image.attrib["name"]]))
        size_wh = int(image.attrib["width"]), int(image.attrib["height"])
        yield Annotation(file, photo_path, size_wh, partial(_shapes, image), is_one_of_many=True)


def _shapes(image: Element) -> Iterator[Shape | str]:
    for element in image:
        if element.tag in ("tag", "points", "skeleton"):
            yield "its tags and points have no area, and are left out"
        else:
            yield _shape(element.tag, element.attrib)


def _shape(kind: str, given: dict[str, str]) -> Shape:
    def numbers(*names: str) -> list[float]:
        return [float(given[name]) for name in names]

    shape = partial(Shape, given["label"], layer=int(given.get("z_order", 0)))
    match kind:
        case "polygon" | "polyline":
            points = corners([pair.split(",") for pair in given["points"].split(";")])
            return shape(points, is_line=kind == "polyline")
        case "mask":
            require_paintable(size_wh := (int(given["width"]), int(given["height"])))
            runs = [int(length) for length in given["rle"].split(",")]
            stencil = partial(from_runs, runs, size_wh[::-1])
            return shape(corners(numbers("left", "top")), stencil=stencil)
        case "box":
            points = box(*numbers("xtl", "ytl", "xbr", "ybr"))
        case "ellipse":
            points = oval(numbers("cx", "cy"), numbers("rx", "ry"))
        case _:
            raise InputError(f"shapes of the type {kind!r} cannot be read")
    return shape(turned(points, float(given.get("rotation", 0)), about=points.mean(axis=0)))
