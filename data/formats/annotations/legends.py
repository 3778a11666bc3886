"""Files that say which class each number or colour stands for."""

import csv
import re
from dataclasses import dataclass, field
from pathlib import Path

from core.errors import InputError
from data.formats.annotations.shapes import damage_named

Colour = tuple[int, ...]
# Those for masks count the background as a class. Those for YOLO do not, so they cannot be swapped.
FOR_MASKS = ("labelmap.txt", "_classes.csv", "class_names.txt", "label_names.txt")
FOR_YOLO = (
    "data.yaml",
    "dataset.yaml",
    "obj.names",
    "_darknet.labels",
    "classes.txt",
    "labels.txt",
)
MAX_TEXT_MB = 20
_LABEL_LINE = re.compile(r"([^:]+):\s*(\d+\s*,\s*\d+\s*,\s*\d+)?\s*(:.*)?")


@dataclass(frozen=True)
class Legend:
    numbers: dict[int, str] = field(default_factory=dict)
    colours: dict[Colour, str] = field(default_factory=dict)

    def name_of(self, number: int) -> str:
        return self.numbers.get(number) or str(number)


def read_text(file: Path) -> str:
    if file.stat().st_size > MAX_TEXT_MB * 1e6:
        raise InputError(f"larger than the limit of {MAX_TEXT_MB} MB")
    try:
        return file.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("not UTF-8 text; save it as UTF-8") from None


def read_legend(file: Path) -> Legend:
    text = read_text(file)
    lines = [line.strip() for line in text.splitlines()]
    lines = [line for line in lines if line and not line.startswith("#")]
    with damage_named():
        if file.suffix.lower() == ".yaml":
            return _from_yaml(text)
        if file.suffix.lower() == ".csv":
            return _from_table(lines)
        if file.name.lower() == "labelmap.txt" and any(":" in line for line in lines):
            return _from_label_map(lines)
    # labelme gives `__ignore__` the number -1.
    return Legend(dict(enumerate(line for line in lines if line != "__ignore__")))


def _from_yaml(text: str) -> Legend:
    import yaml

    try:
        settings = yaml.safe_load(text)
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"not valid YAML: {' '.join(str(error).split())}") from error
    if "kpt_shape" in settings:
        raise InputError("its labels are key points, which have no area")
    names = settings["names"]
    pairs = list(enumerate(names) if isinstance(names, list) else names.items())
    if not all(isinstance(name, str | int) for _, name in pairs):
        raise InputError("each of its names should be one word or phrase")
    return Legend({int(number): str(name) for number, name in pairs})


def _from_table(lines: list[str]) -> Legend:
    """Roboflow's: a pixel value and a class on each row."""
    delimiter = max(",;\t", key="".join(lines).count)
    try:
        rows = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"not a valid table: {error}") from error
    pairs = [(int(row[0]), row[1].strip()) for row in rows if row[0].strip().isdecimal()]
    if not pairs or len(dict(pairs)) < len(pairs):
        raise InputError("should have one row for each pixel value: the value, then its class")
    return Legend(dict(pairs))


def _from_label_map(lines: list[str]) -> Legend:
    """CVAT's: `name:red,green,blue:parts:actions`. In a grey mask, a line's number is its value."""
    legend = Legend()
    for number, line in enumerate(lines):
        if not (match := _LABEL_LINE.fullmatch(line)):
            raise InputError(f"the line {line[:60]!r} should be like 'boat:250,50,83::'")
        name, colour_text = match[1].strip(), match[2]
        legend.numbers[number] = name
        if colour_text:
            colour = tuple(int(part) for part in colour_text.split(","))
            other = legend.colours.get(colour)
            legend.colours[colour] = f"{other} or {name}" if other else name
    return legend
