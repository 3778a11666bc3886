"""The doubtful spots of a checked frame, and the label that an answer about one gives."""

from dataclasses import dataclass
from enum import StrEnum, auto

import cv2
import numpy as np

from core.classes import OBSTACLE, SKY, WATER, Array, Mask, Rgb
from core.inspection import Inspection
from core.photos import resize
from core.rules import Window
from core.vision.evidence import CELL_PX, DOUBT, Evidence
from data.formats.masks import resize_marks

MOST_SPOTS = 3  # In one frame.
LONGEST_SPOT = 1 / 3  # Of the frame. Anything longer is a shore or a ship.
# The box that a person answers for, at reference size.
BOX_MARGIN_PX = 6
SMALLEST_BOX_PX = 24
SIGNATURE_WH = (8, 8)


class Answer(StrEnum):
    SOMETHING = auto()
    NOTHING = auto()
    CANNOT_TELL = auto()


@dataclass(frozen=True, eq=False)
class Spot:
    box: Window
    odds: float  # The highest in it.
    # These cover the box, at reference size.
    outline: Array  # The pixels that the model suspects.
    is_sky: Array  # Where it is sky and not water, if nothing is there.
    signature: bytes  # A thumbnail, to tell spots that look alike.

    @property
    def is_doubtful(self) -> bool:
        """Otherwise it is a near miss: it was too faint to hold a launch."""
        return self.odds > DOUBT

    def paint(self, mask: Mask, answer: Answer) -> None:
        """In place. "Nothing" vouches for the whole box, and "something" for the outline only."""
        inside = mask[self.box.slices(mask.shape)]
        outline, is_sky = resize_marks(self.outline, inside), resize_marks(self.is_sky, inside)
        if answer is Answer.SOMETHING:
            inside[outline] = OBSTACLE
        elif answer is Answer.NOTHING:
            clear = np.where(is_sky, np.uint8(SKY), np.uint8(WATER))
            np.copyto(inside, clear, where=inside != OBSTACLE)


def find_spots(inspection: Inspection) -> list[Spot]:
    """Round the things in the way, the strongest first. No two overlap."""
    evidence = inspection.evidence
    things = [thing for thing in inspection.things if thing.marked_px and not thing.is_veil]
    if not things or not inspection.shows_the_view:
        return []
    _, pieces, stats, _ = cv2.connectedComponentsWithStats(evidence.marked.view(np.uint8))
    spots: list[Spot] = []
    is_taken = np.zeros(evidence.shape_hw, bool)
    for thing in sorted(things, key=lambda thing: -thing.odds):
        seen = thing.obstacle
        area = Window(seen.left, seen.top, seen.right, seen.bottom).slices(evidence.shape_hw)
        # A window may show only a corner of a thing. The question is about all of it.
        piece = int(np.bincount(pieces[area][evidence.marked[area]], minlength=1).argmax())
        left, top, width, height, _ = stats[piece].tolist()
        if not piece or max(width, height) > LONGEST_SPOT * max(evidence.shape_hw):
            continue
        rows = _with_margin(top, height, evidence.shape_hw[0])
        columns = _with_margin(left, width, evidence.shape_hw[1])
        if not is_taken[rows, columns].any():
            is_taken[rows, columns] = True
            spots.append(_spot(evidence, rows, columns, pieces[rows, columns] == piece))
        if len(spots) == MOST_SPOTS:
            break
    return spots


def _with_margin(start: int, length: int, size: int) -> slice:
    margin = max(BOX_MARGIN_PX, (SMALLEST_BOX_PX - length + 1) // 2)
    return slice(max(0, start - margin), min(size, start + length + margin))


def _spot(evidence: Evidence, rows: slice, columns: slice, outline: Array) -> Spot:
    height, width = evidence.shape_hw
    box = Window(
        columns.start / width, rows.start / height, columns.stop / width, rows.stop / height
    )
    cell_of_row, cell_of_column = np.arange(height) // CELL_PX, np.arange(width) // CELL_PX
    logits = evidence.logits[np.ix_(cell_of_row[rows], cell_of_column[columns])]
    picture: Rgb = evidence.rgb[rows, columns]
    return Spot(
        box,
        odds=float(evidence.odds[rows, columns][outline].max()),
        outline=outline,
        is_sky=logits[..., SKY] > logits[..., WATER],
        signature=resize(picture, SIGNATURE_WH).tobytes(),
    )
