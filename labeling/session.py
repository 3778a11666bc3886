"""One person's work on one photo: what the editing page does, without the page."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np

from core.classes import UNKNOWN, Array, Mask, Rgb
from core.drawing import WHITE, colour_mask
from core.photos import fit_within
from data.formats.masks import read_mask
from labeling.edits import Edit, Point, rasterise
from labeling.selecting import Selector
from labeling.store import Label, LabelStore, Status
from labeling.viewport import Viewport

TAP_PX = 8
SNAP_PX = 14


@dataclass(frozen=True)
class Pen:
    """What a gesture meant when it was made, whatever has been chosen since."""

    tool: str
    value: int
    width_px: int
    view: Viewport
    canvas_wh: tuple[int, int]


@dataclass
class Session:
    store: LabelStore
    label: Label
    selector: Selector
    view: Viewport = field(default_factory=Viewport)
    horizon_start: Point | None = None
    notice: str | None = None
    # Goes up when the shapes on the canvas no longer match the label, and it must be wiped.
    generation: int = 0
    _painted: tuple[tuple[Edit, ...], Mask] | None = None

    @cached_property
    def rgb(self) -> Rgb:
        return self.store.working_copy(self.label.photo)

    @cached_property
    def _half_rgb(self) -> Rgb:
        return fit_within(self.rgb, 1024)

    @cached_property
    def _base(self) -> Mask:
        return self.label.base(self.label.photo.working_wh)

    @cached_property
    def _doubt(self) -> Array | None:
        return read_mask(self.label.doubt_png) if self.label.doubt_png else None

    @property
    def mask(self) -> Mask:
        edits = self.label.edits[: self.label.photo.applied]
        done, mask = self._painted or ((), self._base)
        if edits[: len(done)] != done:
            done, mask = (), self._base
        self._painted = edits, rasterise(mask, edits[len(done) :])
        return self._painted[1]

    def reload(self, *, own_changes: int = 0) -> None:
        seen, self.label = self.label, self.store.label(self.label.photo.id)
        if self.label.photo.revision > seen.photo.revision + own_changes:
            newest_first = self.store.events(seen.photo.id)
            event = newest_first[1] if own_changes else newest_first[0]  # Ours is the newest.
            self.notice = (
                f"Someone else is on this photo ({event.what} by {event.who}). "
                "You now see their work together with yours."
            )
            if self.label.base_png != seen.base_png:
                self.__dict__.pop("_base", None)
                self._painted = None

    def add(self, edits: list[Edit], *, who: str) -> None:
        self.store.add_edits(self.label.photo.id, edits, who=who)
        self.reload(own_changes=1)

    def step(self, by: int, *, who: str) -> None:
        self.generation += 1
        if edits := self.label.undone[:1] if by > 0 else self.label.in_force[-1:]:
            step = self.store.redo if by > 0 else self.store.undo
            step(self.label.photo.id, edits[0].key, who=who)
        self.reload(own_changes=1)

    def submit(self, *, who: str) -> None:
        photo = self.label.photo
        self.store.set_status(photo.id, Status.SUBMITTED, revision=photo.revision, who=who)

    def draw(self, pen: Pen, gestures: list[list[Point]], *, who: str) -> None:
        """Gestures are in the canvas's pixels."""
        edits = [edit for points in gestures if points and (edit := self._edit(pen, points))]
        if edits:
            self.add(edits, who=who)
        if pen.tool not in ("Brush", "Eraser") and not self.horizon_start:
            self.generation += 1

    def _edit(self, pen: Pen, on_canvas: list[Point]) -> Edit | None:
        points = _on_photo(pen, on_canvas)
        width = pen.width_px / pen.canvas_wh[0] / pen.view.zoom
        match pen.tool:
            case "Brush" | "Eraser":
                return Edit("brush", pen.value if pen.tool == "Brush" else UNKNOWN, points, width)
            case "Polygon":
                corners = _on_photo(pen, _snapped(on_canvas, pen.canvas_wh))
                return Edit("polygon", pen.value, corners) if len(corners) > 2 else None
            case "Horizon":
                # Two taps, or one drag.
                is_drag = math.dist(on_canvas[0], on_canvas[-1]) > 4 * TAP_PX
                start, self.horizon_start = points[0] if is_drag else self.horizon_start, None
                if start and abs(start[0] - points[-1][0]) > 0.01 / pen.view.zoom:
                    return Edit("horizon", points=(start, points[-1]))
                self.horizon_start = points[-1]
            case "Select":
                seen = pen.view.crop(self.rgb, pen.canvas_wh)
                x, y = np.divide(on_canvas[0], pen.canvas_wh)
                if found := self.selector.select(seen, (x, y)):
                    outline = (np.array(found) * pen.canvas_wh).tolist()
                    return Edit("polygon", pen.value, _on_photo(pen, outline))
            case "Move":
                if math.dist(on_canvas[0], on_canvas[-1]) < TAP_PX:
                    self.view = pen.view.zoomed(2, points[0])
                else:
                    right, down = np.subtract(on_canvas[0], on_canvas[-1]) / pen.canvas_wh
                    self.view = pen.view.panned(float(right), float(down))
        return None

    def picture(self, canvas_wh: tuple[int, int], *, opacity: float, show_doubt: bool) -> Rgb:
        source = self._half_rgb if canvas_wh[0] * self.view.zoom <= 1024 else self.rgb
        photo = self.view.crop(source, canvas_wh)
        mask = self.mask
        seen = self.view.crop(mask, canvas_wh, smooth=False)
        picture = cv2.addWeighted(photo, 1 - opacity, colour_mask(seen), opacity, 0)
        if show_doubt and self._doubt is not None and opacity:
            doubt = self.view.crop(self._doubt, canvas_wh) > 0
            doubt &= seen == self.view.crop(self._base, canvas_wh, smooth=False)
            dots = np.s_[::4, ::4]
            for shift in (0, 1):
                picture[:, shift:][dots][doubt[:, shift:][dots]] = WHITE
        return picture


def _snapped(on_canvas: list[Point], canvas_wh: tuple[int, int]) -> list[Point]:
    """Nobody can tap the very edge, and a corner just short of it would leave a sliver."""
    corners = np.array(on_canvas)
    corners = np.where(corners > np.subtract(canvas_wh, SNAP_PX), canvas_wh, corners)
    return [(x, y) for x, y in np.where(corners < SNAP_PX, 0, corners).tolist()]


def _on_photo(pen: Pen, on_canvas: list[Point]) -> tuple[Point, ...]:
    points = (pen.view.to_photo(x, y, pen.canvas_wh) for x, y in on_canvas)
    return tuple((round(x, 6), round(y, 6)) for x, y in points)
