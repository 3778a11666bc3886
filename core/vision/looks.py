"""Which parts of a frame the network sees, at which scale, and how its answers are merged."""

from collections.abc import Callable

import cv2
import numpy as np

from core.classes import OBSTACLE, SKY, WATER, Array, Rgb
from core.photos import resize
from core.rules import Window
from core.vision.evidence import CELL_PX, DOUBT, REFERENCE_PX, Evidence, odds_of
from core.vision.findings import pieces, places_of

OVERVIEW_PX = 320
STRIDE_PX = 32
CONTEXT_HW = (32, 16)  # At least this much round the window.
CLOSE_WEIGHT = 0.85
BROAD_CELLS = 15
# A speck whose log odds lie between these gets a magnified look, with this much say.
UNDECIDED = (-2.5, 2.0)
SPECK_WEIGHT = 0.4
SPECK_CELLS = 12
SPECK_LOOK_WH = (128, 96)
SPECK_ZOOM = 1.5
SURE_SKY = 2.0
FAINTEST_EDGE = 14  # What a line one pixel wide and 7 grey levels dark gives.


def _scaled_wh(shape_hw: tuple[int, ...], side_px: int, multiple: int) -> tuple[int, int]:
    scale = side_px / max(shape_hw[:2]) / multiple
    height, width = (max(1, round(side * scale)) * multiple for side in shape_hw[:2])
    return width, height


def _with_context(span: slice, size: int, context_px: int) -> tuple[int, int]:
    """Start and length of a close look: whole strides, on the cell grid, inside if it fits."""
    first, last = max(0, span.start - context_px), min(size, span.stop + context_px)
    wanted = min(size, max(last - first, 5 * STRIDE_PX))
    length = -(-wanted // STRIDE_PX) * STRIDE_PX
    start = max(0, min((first + last - length) // 2, size - length))
    return start // CELL_PX * CELL_PX, length


def _end_of_empty_sky(frame: Rgb, overview: Array, rows: slice, columns: slice) -> int:
    """A close look finds things by their edges, so sky that has none does not need one."""
    cells = overview[
        rows.start // CELL_PX : rows.stop // CELL_PX + 1,
        columns.start // CELL_PX : columns.stop // CELL_PX + 1,
    ]
    is_sky = cells[..., 2] - np.maximum(cells[..., 0], cells[..., 1]) > SURE_SKY
    sky_px = CELL_PX * int(np.argmin(is_sky.all(axis=1)))
    if sky_px <= STRIDE_PX:
        return int(rows.start)
    grey = cv2.cvtColor(frame[rows.start : rows.start + sky_px, columns], cv2.COLOR_RGB2GRAY)
    has_edge = cv2.convertScaleAbs(cv2.Laplacian(grey, cv2.CV_16S)).max(axis=1) > FAINTEST_EDGE
    empty_px = int(np.argmax(np.append(has_edge, True)))
    return int(rows.start + empty_px)


def look(
    network: Callable[[Rgb], Array], rgb: Rgb, area: Window, *, fixed_side_px: int | None = None
) -> Evidence:
    """An overview knows waves from rocks; a close look at `area` finds what is small."""
    frame = resize(rgb, _scaled_wh(rgb.shape, REFERENCE_PX, CELL_PX))
    height, width = frame.shape[:2]
    cells_wh = (width // CELL_PX, height // CELL_PX)
    if fixed_side_px:
        return Evidence(frame, resize(network(resize(frame, (fixed_side_px,) * 2)), cells_wh))
    overview = network(resize(frame, _scaled_wh(frame.shape, OVERVIEW_PX, STRIDE_PX)))
    logits: Array = cv2.resize(overview, cells_wh)

    rows, columns = area.slices(frame.shape)
    rows = slice(_end_of_empty_sky(frame, logits, rows, columns), rows.stop)
    (top, tall), (left, wide) = map(_with_context, (rows, columns), (height, width), CONTEXT_HW)
    crop = frame[top : top + tall, left : left + wide]
    padding = (0, tall - crop.shape[0], 0, wide - crop.shape[1])
    close = network(cv2.copyMakeBorder(crop, *padding, cv2.BORDER_REFLECT))
    shared = logits[top // CELL_PX :, left // CELL_PX :][: close.shape[0], : close.shape[1]]
    _merge(shared, close[: shared.shape[0], : shared.shape[1]])
    _clear_bare_horizon(shared)
    _settle_specks(network, rgb, logits, area)
    return Evidence(frame, logits)


def _merge(overview: Array, close: Array) -> None:
    """In place. Calm water looks like sky up close, so over broad areas the overview decides
    between those two. A small white hull that the close look takes for sky still shows."""
    change = (close - overview) * CLOSE_WEIGHT
    towards_sky = cv2.blur(change[..., 2] - change[..., 1], (BROAD_CELLS, BROAD_CELLS))
    overview += change
    water, sky = overview[..., 1], overview[..., 2]
    clear, skyness = np.maximum(water, sky), sky - water - towards_sky
    water[:], sky[:] = clear - np.maximum(skyness, 0), clear + np.minimum(skyness, 0)


def _clear_bare_horizon(logits: Array) -> None:
    """In place. Nearly every training photo has land on its horizon, so the network half expects
    some. A faint line one cell high, with sky on it and water under it, is nothing near."""
    odds = odds_of(logits)
    rows, columns = places_of((odds[1:-1] > DOUBT - 0.5) & (odds[1:-1] < -DOUBT))
    above, line, below = ((rows + step, columns) for step in range(3))
    is_bare = (logits[above].argmax(axis=1) == SKY) & (logits[below].argmax(axis=1) == WATER)
    is_bare &= np.maximum(odds[above], odds[below]) < DOUBT
    logits[(*line, OBSTACLE)] -= 1.5 * is_bare


def _settle_specks(network: Callable[[Rgb], Array], rgb: Rgb, logits: Array, area: Window) -> None:
    """In place. Magnified and mirrored, a far boat is more plainly a boat, and a wavelet is not."""
    rows, columns = area.slices(logits.shape)
    inside = logits[rows, columns]
    odds = odds_of(inside)
    specks = [
        (peak, cells)
        for cells in pieces(odds > UNDECIDED[0], longest=SPECK_CELLS)
        if (peak := odds[cells].max()) < UNDECIDED[1]
    ]
    specks.sort(key=lambda speck: abs(speck[0] - DOUBT))
    cell_px = rgb.shape[1] / logits.shape[1]
    width, height = (max(1, round(s / SPECK_ZOOM / CELL_PX * cell_px)) for s in SPECK_LOOK_WH)
    # Three for a window, and up to six for the whole frame. The rest keep the odds that they have.
    for peak, cells in specks[: max(3, 6 * odds.size // logits[..., 0].size)]:
        at = odds[cells].argmax()
        y, x = cells[0][at] + rows.start + 0.5, cells[1][at] + columns.start + 0.5
        patch = cv2.getRectSubPix(rgb, (width, height), (x * cell_px, y * cell_px))
        seen = odds_of(network(cv2.flip(resize(patch, SPECK_LOOK_WH), 1)))
        middle = tuple(slice(side // 2 - 2, side // 2 + 2) for side in seen.shape)
        inside[(*cells, OBSTACLE)] += SPECK_WEIGHT * (seen[middle].max() - peak)
