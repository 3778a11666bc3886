"""The first look: an overview of the frame, close looks at parts of it, and their merged answer."""

import math
from collections.abc import Callable

import cv2
import numpy as np

from core.classes import OBSTACLE, Array, Rgb
from core.photos import resize
from core.rules import Window
from core.vision.evidence import CELL_PX, REFERENCE_PX, odds_of

OVERVIEW_PX = 320
FINE_PX = 1920  # The finest look at a window, as the length of the frame that it sees.
# A window is looked at as finely as this many pixels allow, and never coarser than reference size.
WINDOW_BUDGET_PX = 110_000
STRIDE_PX = 32  # The network takes sides that are multiples of this.
CONTEXT_HW = (32, 16)  # At least this much round what is looked at, in the look's own pixels.
SMALLEST_LOOK_PX = 128
CLOSE_WEIGHT = 0.85
BROAD_CELLS = 15
SURE_SKY = 2.0
FAINTEST_EDGE = 14  # What a line one pixel wide and 7 grey levels dark gives.


class FirstLook:
    """An overview knows waves from rocks, and close looks find what is small."""

    def __init__(
        self, network: Callable[[Rgb], Array], rgb: Rgb, *, fixed_side_px: int | None = None
    ) -> None:
        """A network with a `fixed_side_px` sees the whole frame once, and takes no close looks."""
        self._network, self._is_fixed = network, bool(fixed_side_px)
        self.original = rgb
        self.frame = resize(rgb, _scaled_wh(rgb.shape, REFERENCE_PX, CELL_PX))
        cells_wh = (self.frame.shape[1] // CELL_PX, self.frame.shape[0] // CELL_PX)
        overview_wh = _scaled_wh(self.frame.shape, OVERVIEW_PX, STRIDE_PX)
        seen = resize(self.frame, (fixed_side_px,) * 2 if fixed_side_px else overview_wh)
        self._overview = resize(network(seen), cells_wh)
        self.logits = self._overview.copy()
        self._is_seen_close = np.zeros(self.logits.shape[:2], bool)

    def at_window(self, window: Window) -> None:
        rows, columns = window.slices(self.logits.shape)
        rows = slice(self._end_of_empty_sky(rows, columns), rows.stop)
        area_px = (rows.stop - rows.start) * (columns.stop - columns.start) * CELL_PX**2
        affordable_px = REFERENCE_PX * math.sqrt(WINDOW_BUDGET_PX / max(1, area_px))
        self.at(rows, columns, frame_px=min(max(affordable_px, REFERENCE_PX), FINE_PX))

    def at(self, rows: slice, columns: slice, *, frame_px: float) -> None:
        """Looks at those cells in a frame `frame_px` long, or as long as the camera's is."""
        if self._is_fixed or rows.start >= rows.stop or columns.start >= columns.stop:
            return
        frame_px = min(frame_px, max(*self.original.shape[:2], REFERENCE_PX))
        # Whole pixels to a cell, so that the network's grid and ours start at the same place.
        px_a_cell = max(1, round(CELL_PX * frame_px / REFERENCE_PX))
        height, width = self.logits.shape[:2]
        seen_rows = _with_context(rows, height, CONTEXT_HW[0], px_a_cell)
        seen_columns = _with_context(columns, width, CONTEXT_HW[1], px_a_cell)
        seen = seen_rows, seen_columns
        close = self._run_on(seen, px_a_cell)
        blended = _blended(self._overview[seen], close)
        # The context is there for the network's sake. A cell more covers the edge of a window.
        is_wanted = np.zeros(self._is_seen_close.shape, bool)
        is_wanted[_widened(rows), _widened(columns)] = True
        # Where two close looks overlap, a thing that either sees counts.
        is_better = ~self._is_seen_close[seen] | (odds_of(blended) > odds_of(self.logits[seen]))
        is_taken = is_wanted[seen] & is_better
        cv2.copyTo(blended, is_taken.view(np.uint8), self.logits[seen])
        self._is_seen_close |= is_wanted

    def _run_on(self, cells: tuple[slice, slice], px_a_cell: int) -> Array:
        """The network's logits for those cells."""
        rows, columns = cells
        cells_wh = (columns.stop - columns.start, rows.stop - rows.start)
        source = self.original if px_a_cell > CELL_PX else self.frame
        down, across = np.divide(source.shape[:2], self.logits.shape[:2])
        part = source[
            round(rows.start * down) : round(rows.stop * down),
            round(columns.start * across) : round(columns.stop * across),
        ]
        width, height = (side * px_a_cell for side in cells_wh)
        padding = (0, -height % STRIDE_PX, 0, -width % STRIDE_PX)
        padded = cv2.copyMakeBorder(resize(part, (width, height)), *padding, cv2.BORDER_REFLECT)
        logits = self._network(padded)[: math.ceil(height / CELL_PX), : math.ceil(width / CELL_PX)]
        return _on_our_grid(logits, cells_wh)

    def _end_of_empty_sky(self, rows: slice, columns: slice) -> int:
        """A close look finds things by their edges, so sky that has none does not need one."""
        obstacle, water, sky, _ = cv2.split(self._overview[rows, columns])
        is_sky = sky - np.maximum(obstacle, water) > SURE_SKY
        sky_px = CELL_PX * int(np.argmin(is_sky.all(axis=1)))
        if sky_px <= STRIDE_PX:
            return int(rows.start)
        top, left, right = (CELL_PX * cell for cell in (rows.start, columns.start, columns.stop))
        grey = cv2.cvtColor(self.frame[top : top + sky_px, left:right], cv2.COLOR_RGB2GRAY)
        has_edge = cv2.convertScaleAbs(cv2.Laplacian(grey, cv2.CV_16S)).max(axis=1) > FAINTEST_EDGE
        empty_px = int(np.argmax(np.append(has_edge, True)))
        return int(rows.start + max(0, empty_px // CELL_PX - 1))


def _scaled_wh(shape_hw: tuple[int, ...], side_px: int, multiple: int) -> tuple[int, int]:
    scale = side_px / max(shape_hw[:2]) / multiple
    height, width = (max(1, round(side * scale)) * multiple for side in shape_hw[:2])
    return width, height


def _widened(span: slice) -> slice:
    return slice(max(0, span.start - 1), span.stop + 1)


def _with_context(span: slice, size: int, context_px: int, px_a_cell: int) -> slice:
    """The cells to show the network: as many round `span` as fill whole strides, in the frame."""
    context = math.ceil(context_px / px_a_cell)
    first, last = max(0, span.start - context), min(size, span.stop + context)
    strides = math.ceil(max((last - first) * px_a_cell, SMALLEST_LOOK_PX) / STRIDE_PX)
    length = min(size, strides * STRIDE_PX // px_a_cell)
    start = max(0, min((first + last - length) // 2, size - length))
    return slice(start, start + length)


def _on_our_grid(logits: Array, cells_wh: tuple[int, int]) -> Array:
    """A finer look has more outputs than we have cells. Each cell gets the highest odds in it."""
    resized = resize(np.ascontiguousarray(logits), cells_wh)
    if logits.shape[1] <= cells_wh[0]:
        return resized
    step = math.ceil(logits.shape[1] / cells_wh[0] - 0.05)
    evenly_wh = (step * cells_wh[0], step * cells_wh[1])
    evenly = cv2.resize(odds_of(logits), evenly_wh, interpolation=cv2.INTER_NEAREST_EXACT)
    highest = cv2.dilate(evenly, np.ones((step, step), np.uint8), anchor=(0, 0))[::step, ::step]
    resized[..., OBSTACLE] += (highest - odds_of(resized)).clip(0)
    return resized


def _blended(overview: Array, close: Array) -> Array:
    """Calm water looks like sky up close, so over broad areas the overview decides between those
    two. A small white hull that the close look takes for sky still shows."""
    change = (close - overview) * CLOSE_WEIGHT
    towards_sky = cv2.blur(change[..., 2] - change[..., 1], (BROAD_CELLS, BROAD_CELLS))
    obstacle, water, sky, unknown = cv2.split(overview + change)
    clear, skyness = np.maximum(water, sky), sky - water - towards_sky
    water, sky = clear - np.maximum(skyness, 0), clear + np.minimum(skyness, 0)
    return cv2.merge([obstacle, water, sky, unknown])
