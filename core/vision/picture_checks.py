"""Could this picture hide a boat? The network alone calls a black frame clear water.

Brightness is in grey levels from 0 to 255. Most tests look at cells of 4 x 4 reference pixels,
which averages sensor noise away and keeps what a boat would leave.
"""

import cv2
import numpy as np

from core.classes import SKY, WATER, Array
from core.photos import resize
from core.reasons import Reason
from core.vision.evidence import Evidence

MIN_SIDE_PX = 200
DARK_FRAME = 45  # Nineteen twentieths of the frame are darker.
DARK_WINDOW = 22
WHITE = 249
FLAT_RANGE = 6
STATIC_RATIO = 0.8  # Neighbouring cells differ nearly as much as distant ones.
FOG_RANGE = 32
FOG_CONTRAST = 0.065  # The strongest edge in a typical column, over the mean brightness.
FOG_FAR_CONTRAST = 0.04  # The same, from the middle of the window outwards.
MIN_SHARPNESS = 0.33  # 1 is an edge within one cell; a misted lens gives 0.1 to 0.3.
SMUDGE_TEXTURE = 0.6
SMUDGE_RATIO = 0.3
MIN_WATER_SHARE = 0.03
BOAT_CELLS = (3, 5)  # Rows and columns of a patch that could hide a small boat.
DAMAGE_CELLS = (6, 20)
WIDE_DAMAGE = 0.8  # Of the width that is watched.
# Shares of pixels that differ from the one above.
STILL_SHARE = 0.15
LIVELY_SHARE = 0.6
_ACROSS = np.full(3, 1 / 3)
_DOWN = np.array([[-1.0, 0, 1], [1, -2, 1]])  # Slope and curvature.


def unusable(evidence: Evidence, size_wh: tuple[int, int]) -> Reason | None:
    """A fault of the whole frame."""
    if max(size_wh) < MIN_SIDE_PX or min(evidence.cell_grey.shape) < 16:
        return Reason.TOO_SMALL
    grey = evidence.cell_grey
    darkest, dark, bright, brightest = _percentiles(grey, (0.02, 0.15, 0.95, 0.98))
    if bright < DARK_FRAME:
        return Reason.TOO_DARK
    if dark > WHITE - 10:
        return Reason.BLOWN_OUT
    if brightest - darkest < FLAT_RANGE:
        return Reason.FLAT
    near, far = (
        cv2.norm(grey[gap:], grey[:-gap], cv2.NORM_L1) / (len(grey) - gap) for gap in (2, 15)
    )
    if near > STATIC_RATIO * far and near / grey.shape[1] > 2.5 and _is_isotropic(grey):
        return Reason.STATIC
    return Reason.FOG if brightest - darkest < FOG_RANGE else None


def doubts(evidence: Evidence, watched: Array, ignored: Array) -> list[Reason]:
    """Faults of the watched cells, and of the view through them."""
    classes, grey = evidence.cell_classes, evidence.cell_grey
    if not watched.any():
        return [Reason.NO_SEA]
    x, y, wide, tall = cv2.boundingRect(watched.view(np.uint8))
    rows, columns = slice(y, y + tall), slice(x, x + wide)
    is_water = classes == WATER
    sea = watched & _below_waterline(is_water)
    brightness = cv2.mean(grey, (sea if sea.any() else watched).view(np.uint8))[0]

    edges, detail = (np.abs(cv2.sepFilter2D(grey, -1, _ACROSS, down)) for down in _DOWN)
    edges[ignored] = 0
    edge, sharp = edges[3:-3].max(axis=0), detail[3:-3].max(axis=0)
    sea_rows = np.flatnonzero(sea.any(axis=1))
    middle = int(sea_rows[len(sea_rows) // 2]) if len(sea_rows) else y + tall
    far_edge = edges[3 : max(5, middle), columns].max(axis=0)

    is_foggy = (
        _median(edge) < FOG_CONTRAST * brightness
        or _median(far_edge) < FOG_FAR_CONTRAST * brightness
    )
    is_misted = _median(sharp / (edge + 1)) < MIN_SHARPNESS
    tests = {
        Reason.TOO_DARK: brightness < DARK_WINDOW or _has_patch(sea & (grey < 10), BOAT_CELLS),
        Reason.GLARE: _has_patch(sea & (grey > WHITE), BOAT_CELLS),
        Reason.FOG: is_foggy,
        Reason.MISTED: not is_foggy and (is_misted or _is_smudged(detail, sea, is_water, columns)),
        Reason.SMEARED: _is_smeared(evidence.grey, sea, rows, columns),
        Reason.NO_SEA: np.count_nonzero(is_water & watched)
        < MIN_WATER_SHARE * np.count_nonzero(watched)
        and (is_water.mean() < MIN_WATER_SHARE or (classes[watched] == SKY).mean() > 0.5),
        Reason.SKY_FOR_WATER: _has_patch(sea & (classes == SKY), (2, 3))
        or _is_upside_down(classes),
    }
    # One fault trips several tests. The first is the one to mend.
    return [reason for reason, applies in tests.items() if applies][:1]


def _median(values: Array) -> float:
    """The upper one. NumPy's own spends most of its time on other things."""
    return float(np.partition(values, len(values) // 2)[len(values) // 2])


def _percentiles(grey: Array, shares: tuple[float, ...]) -> list[int]:
    counts = cv2.calcHist([grey.astype(np.uint8)], [0], None, [256], [0, 256]).cumsum()
    return [int(level) for level in np.searchsorted(counts, np.multiply(shares, grey.size))]


def _is_isotropic(grey: Array) -> bool:
    """Waves are wider than they are tall, and no sea is as rough at the top as at the bottom."""
    down, across = np.abs(np.diff(grey, axis=0)), np.abs(np.diff(grey, axis=1))
    return bool(across.mean() > 0.8 * down.mean() and down[:12].mean() > 0.7 * down[-12:].mean())


def _below_waterline(is_water: Array) -> Array:
    """Where water must be: well under the row where it starts in the columns round about."""
    solid = cv2.erode(is_water.view(np.uint8), np.ones((3, 1), np.uint8)).view(bool)
    # Bytes, for speed: there are at most 240 rows of cells.
    starts = np.where(solid.any(axis=0), solid.argmax(axis=0), len(solid)).astype(np.uint8)
    # A flare or a white hull on the horizon bites into the water's top edge. Bridge such bites.
    bridged = cv2.morphologyEx(starts[None], cv2.MORPH_OPEN, np.ones((1, 121), np.uint8))[0]
    return np.asarray(
        np.arange(len(solid), dtype=np.uint8)[:, None] >= np.minimum(starts, bridged + 2)
    )


def _has_patch(cells: Array, size_hw: tuple[int, int]) -> bool:
    if np.count_nonzero(cells) < size_hw[0] * size_hw[1]:
        return False
    return bool(cv2.erode(cells.view(np.uint8), np.ones(size_hw, np.uint8), borderValue=(0,)).any())


def _is_upside_down(classes: Array) -> bool:
    quarter = len(classes) // 4
    is_low_sky = classes[-quarter:] == SKY
    if is_low_sky[-8:].mean() > 0.5:
        return True
    return bool(is_low_sky.mean() > 0.3 and (classes[:quarter] == WATER).mean() > 0.5)


def _is_smudged(detail: Array, sea: Array, is_water: Array, columns: slice) -> bool:
    """Calm water is smooth from side to side. A smudge is smooth between rough water."""
    if not sea.any() or (inside := _median(detail[sea])) > SMUDGE_TEXTURE:
        return False
    beside = is_water & sea.any(axis=1, keepdims=True)
    sides = (np.s_[:, : max(0, columns.start - 6)], np.s_[:, columns.stop + 6 :])
    rough = [_median(detail[side][beside[side]]) for side in sides if beside[side].sum() > 100]
    return bool(rough and inside < SMUDGE_RATIO * min(rough) and min(rough) > SMUDGE_TEXTURE)


def _is_smeared(grey: Array, sea: Array, rows: slice, columns: slice) -> bool:
    """A broken decode repeats one row downwards, or fills blocks. Water changes from row to row.
    An encoder flattens spots of calm water too, so there it takes a wider patch."""
    part = grey[rows.start * 4 : rows.stop * 4, columns.start * 4 : columns.stop * 4]
    if len(part) < 8 or not (sea := sea[rows, columns]).any():
        return False
    changes = cv2.compare(part[1:], part[:-1], cv2.CMP_NE)
    changes = cv2.copyMakeBorder(changes, 0, 1, 0, 0, cv2.BORDER_REPLICATE)
    changing = cv2.blur(resize(changes, sea.shape[::-1]), (5, 1))
    still = sea & (changing < STILL_SHARE * 255)
    if not _has_patch(still, DAMAGE_CELLS):
        return False
    rest = changing[sea & ~still]
    if not len(rest) or _median(rest) > LIVELY_SHARE * 255:
        return True
    wide = round(WIDE_DAMAGE * _median(sea.sum(axis=1)[sea.any(axis=1)]))
    return _has_patch(still, (DAMAGE_CELLS[0], max(1, wide)))
