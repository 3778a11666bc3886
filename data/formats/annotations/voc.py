"""Pascal VOC's XML: boxes, and the polygons that Roboflow adds to them."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from xml.etree.ElementTree import Element

from data.formats.annotations.shapes import Annotation, Shape, box, corners


def read_voc(file: Path, root: Element) -> Annotation:
    size_wh = int(_number(root, "size/width")), int(_number(root, "size/height"))
    photo_path = root.findtext("filename", "").strip()
    return Annotation(file, photo_path, size_wh, partial(_shapes, root))


def _text(parent: Element, path: str) -> str:
    if not (text := parent.findtext(path, "").strip()):
        raise KeyError(path)
    return text


def _number(parent: Element, path: str) -> float:
    return float(_text(parent, path))


def _shapes(root: Element) -> Iterator[Shape]:
    for thing in root.iterfind("object"):
        if count := len(thing.findall("polygon/*")) // 2:
            paths = [f"polygon/{axis}{number + 1}" for number in range(count) for axis in "xy"]
            points = corners([_number(thing, path) for path in paths])
        else:
            sides = ("xmin", "ymin", "xmax", "ymax")
            points = box(*(_number(thing, f"bndbox/{side}") for side in sides))
        yield Shape(_text(thing, "name"), points)
