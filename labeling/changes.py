"""What an editor asks of the store. A change names its photo, and is harmless if sent twice."""

from collections.abc import Container
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, Field

from core.classes import Rgb
from core.errors import InputError
from labeling.edits import Edit, Point
from labeling.records import LabelError, Photo, Status
from labeling.selecting import Selector
from labeling.store import LabelStore

MOST_POINTS = 20_000
POINTS: dict[str, Container[int]] = {
    "brush": range(1, MOST_POINTS + 1),
    "polygon": range(3, MOST_POINTS + 1),
    "horizon": [2],
    "select": [3],
    "fill": [0],
    "clear": [0],
}
Name = Annotated[str, Field(min_length=1, max_length=100)]
Fraction = Annotated[float, Field(ge=-1, le=2)]  # A stroke may run over the photo's edge.


class Drawn(BaseModel):
    """An edit. For "select", the points are the tap and two corners of what was in view."""

    tool: Literal["brush", "polygon", "horizon", "fill", "clear", "select"]
    value: Literal[0, 1, 2, 4]
    points: tuple[tuple[Fraction, Fraction], ...] = ()
    width: float = Field(0, ge=0, le=1)
    author: Name


class Change(BaseModel):
    # Not the photo's number: a change that waited in a browser may meet a restored home folder.
    sha256: Name
    who: Name
    do: Literal["draw", "undo", "redo", "submit", "delete", "restore"]
    key: Name  # Of the edit that is drawn, undone or redone.
    edit: Drawn | None = None


def apply_change(store: LabelStore, selector: Selector, change: Change) -> None:
    photo, who = store.require(change.sha256), change.who
    match change.do:
        case "draw":
            store.add_edits(photo.id, [_edit(store, selector, photo, change)], who=who)
        case "undo":
            store.undo(photo.id, change.key, who=who)
        case "redo":
            store.redo(photo.id, change.key, who=who)
        case "submit":
            store.set_status(photo.id, Status.SUBMITTED, revision=None, who=who)
        case "delete" | "restore":
            store.set_deleted(photo.id, change.do == "delete", who=who)


def _edit(store: LabelStore, selector: Selector, photo: Photo, change: Change) -> Edit:
    drawn = change.edit
    if drawn is None or len(drawn.points) not in POINTS[drawn.tool]:
        raise LabelError("An edit had too few or too many points.")
    if drawn.tool == "select":
        try:
            rgb = store.working_copy(photo)
        except InputError as error:
            raise LabelError(str(error)) from error
        outline = _selected(rgb, selector, drawn)
        return Edit("polygon", drawn.value, outline, key=change.key, author=drawn.author)
    return Edit(drawn.tool, drawn.value, drawn.points, drawn.width, change.key, drawn.author)


def _selected(rgb: Rgb, selector: Selector, drawn: Drawn) -> tuple[Point, ...]:
    """Looks only at what was in view, so that zooming in helps with a small object."""
    tap, first, last = np.clip(drawn.points, 0, 1) * rgb.shape[1::-1]
    corner = np.floor(first).astype(int)
    (left, top), (right, bottom) = corner, np.ceil(last).astype(int)
    seen = np.ascontiguousarray(rgb[top:bottom, left:right])
    seen_wh = np.array(seen.shape[1::-1])
    if seen_wh.min() < 8:
        raise LabelError("Too little of the photo is in view to select. Zoom out.")
    x, y = (tap - corner) / seen_wh
    outline = selector.select(seen, (x, y))
    if not outline:
        raise LabelError("Nothing stands out there. Zoom in, or use the brush.")
    on_photo = (corner + np.array(outline) * seen_wh) / rgb.shape[1::-1]
    return tuple((x, y) for x, y in on_photo.round(5).tolist())
