"""Boxes round real things on the water: by a set's authors, or round the parts of a mask."""

import json
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from core.classes import OBSTACLE, WATER
from data.formats.masks import read_mask
from data.formats.pairs import find_pairs

# The coast photos that show one kind of craft each, and so give cut-outs of that kind.
PORTRAITS = ("sailboat", "kayak", "buoy", "inflatable", "clear")
SMALLEST_PORTRAIT_PX = 20


@dataclass(frozen=True)
class Box:
    photo: Path
    number: int  # Among the photo's boxes.
    x: int
    y: int
    width: int
    height: int

    @property
    def name(self) -> str:
        return f"{self.photo.stem}-{self.number}"

    @property
    def area(self) -> tuple[slice, slice]:
        return slice(self.y, self.y + self.height), slice(self.x, self.x + self.width)

    @property
    def centre_xy(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    @property
    def longer_side_px(self) -> int:
        return max(self.width, self.height)


def object_boxes(root: Path) -> list[Box]:
    """They are loose, and not every thing in a photo has one."""
    folder = root / "train/objects"
    listed = json.loads((folder / "boxes.json").read_bytes())
    return [
        Box(folder / name, number, *sides)
        for name, boxes in sorted(listed.items())
        for number, sides in enumerate(boxes)
        if min(sides[2:]) >= 2
    ]


def portrait_boxes(root: Path) -> list[Box]:
    """Round each thing that is whole in its photo and has water under it."""
    boxes = []
    for pair in find_pairs(root / "train/coast"):
        if not pair.photo.stem.startswith(PORTRAITS):
            continue
        mask = read_mask(pair.mask)
        # A far shore joins everything that stands before it, so thin strips are cut away first.
        solid = cv2.morphologyEx((mask == OBSTACLE).view(np.uint8), cv2.MORPH_OPEN, np.ones((9, 1)))
        _, _, parts, _ = cv2.connectedComponentsWithStats(solid)
        for number, (x, y, width, height, _) in enumerate(parts[1:].tolist()):
            is_whole = min(x, y) > 0 and x + width < mask.shape[1] and y + height < len(mask) - 4
            if not is_whole or max(width, height) < SMALLEST_PORTRAIT_PX or width > 7 * height:
                continue
            if (mask[y + height + 3, x : x + width] == WATER).mean() > 0.8:
                boxes.append(Box(pair.photo, number, x, y, width, height))
    return boxes
