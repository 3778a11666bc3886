"""Tell which tool wrote a JSON or XML file, and read it."""

import json
from pathlib import Path
from xml.etree import ElementTree

from core.errors import InputError
from data.formats.annotations.coco import read_coco
from data.formats.annotations.cvat import read_cvat
from data.formats.annotations.label_studio import is_label_studio, read_task
from data.formats.annotations.labelme import read_labelme
from data.formats.annotations.shapes import Annotation, damage_named
from data.formats.annotations.voc import read_voc

MAX_FILE_MB = 500


def is_document(file: Path) -> bool:
    """Label Studio's target storage may name a file with a number alone."""
    return file.suffix.lower() in (".json", ".xml") or file.name.isdecimal()


def read_document(file: Path) -> list[Annotation]:
    if file.stat().st_size > MAX_FILE_MB * 1e6:
        raise InputError(f"larger than the limit of {MAX_FILE_MB} MB")
    with damage_named():
        return _from_xml(file) if file.suffix.lower() == ".xml" else _from_json(file)


def _from_xml(file: Path) -> list[Annotation]:
    try:
        root = ElementTree.parse(file).getroot()
    except (ElementTree.ParseError, LookupError) as error:
        raise InputError(f"not valid XML: {error}") from error
    if root.tag == "annotations":
        return list(read_cvat(file, root))
    if root.tag == "annotation":
        return [read_voc(file, root)]
    raise InputError("not a CVAT or Pascal VOC export")


def _from_json(file: Path) -> list[Annotation]:
    try:
        document = json.loads(file.read_bytes())
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid JSON: {error}") from error
    if isinstance(document, dict) and "shapes" in document:
        return [read_labelme(file, document)]
    if isinstance(document, dict) and {"images", "annotations", "categories"} <= document.keys():
        return list(read_coco(file, document))
    tasks = document if isinstance(document, list) else [document]
    if all(map(is_label_studio, tasks)):
        return [annotation for task in tasks for annotation in read_task(file, task)]
    raise InputError("not a Label Studio, labelme or COCO export")
