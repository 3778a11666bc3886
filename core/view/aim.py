"""Where the camera pointed when it was calibrated, and whether it still does."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.classes import OBSTACLE, SKY, WATER, Array
from core.errors import InputError
from core.vision.evidence import Evidence

COLUMNS = 60
MAX_TILT = 0.02  # Of the frame's height.
# No landmark excuses more than this: it may be the camera's own housing, which never moves.
MAX_FOG_SHIFT = 0.1
MAX_PAN_COLUMNS = 1
MIN_RELIEF = 0.004
MIN_LAND_SHARE = 0.2
MARGIN = 0.08  # Nearer to the top or bottom, a line may follow a caption that the camera adds.
MIN_LANDMARK_COLUMNS = 9
MAX_DRIFT = 0.016  # Two cells: grass sways, and edges move with the light.
SHIFTS = np.arange(-COLUMNS // 3, COLUMNS // 3 + 1)
_SHIFTED = np.arange(COLUMNS) + SHIFTS[-1] - SHIFTS[:, None]


@dataclass(frozen=True)
class Aim:
    """From left to right, in fractions of the height: where the sky ends, where the water
    starts, and where it ends at the near shore."""

    aspect: float
    skyline: tuple[float, ...]
    waterline: tuple[float, ...]
    foreground: tuple[float, ...]

    def __post_init__(self) -> None:
        if not len(self.skyline) == len(self.waterline) == len(self.foreground) == COLUMNS:
            raise InputError(f"skyline, waterline and foreground need {COLUMNS} values each")

    @classmethod
    def of(cls, evidence: Evidence) -> "Aim":
        height, width = evidence.cell_classes.shape
        picks = ((np.arange(COLUMNS) + 0.5) * width / COLUMNS).astype(int)
        classes = evidence.cell_classes[:, picks]
        rows = np.arange(height)[:, None]
        # Fog at the top of the frame can pass for water. The sea is under the sky's top edge.
        is_sky = classes[: height // 2] == SKY
        is_sea = (classes == WATER) & (rows >= is_sky.argmax(axis=0))
        waterline = np.where(is_sea, rows, height).min(axis=0)
        skyline = np.where((classes == SKY) & (rows < waterline), rows + 1, 0).max(axis=0)
        foreground = np.where(classes != OBSTACLE, rows + 1, 0).max(axis=0)
        lines = (np.array([skyline, waterline, foreground]) / height).round(3).tolist()
        return cls(round(height / width, 3), *map(tuple, lines))

    def differs_from(self, other: "Aim") -> bool:
        """Boats change some columns, and fog moves the horizon. A knock moves every landmark."""
        if abs(self.aspect - other.aspect) > 0.02:
            return True
        skyline, waterline, _ = lines = np.array(
            [(a.skyline, a.waterline, a.foreground) for a in (self, other)]
        ).swapaxes(0, 1)
        tilt = np.median(np.abs(np.subtract(*waterline)))
        if tilt <= MAX_FOG_SHIFT and any(_is_in_place(*line) for line in lines):
            return False
        if tilt > MAX_TILT:
            return True
        return _is_replaced(*skyline) or any(_has_slid(*line) for line in lines)


def _shows_land(line: Array) -> bool:
    """A sail is tall but narrow, and it moves by itself."""
    relief = np.abs(line - np.median(line))
    return bool(relief.mean() >= MIN_RELIEF and (relief > MAX_TILT / 2).mean() >= MIN_LAND_SHARE)


def _is_in_place(before: Array, now: Array) -> bool:
    """Half of its landmarks are where they were, and it fits better there than to either side."""
    is_landmark = np.abs(before - np.median(before)) > MAX_TILT / 2
    is_landmark &= (before > MARGIN) & (before < 1 - MARGIN)
    drift = np.abs(before - now)[is_landmark]
    if len(drift) < MIN_LANDMARK_COLUMNS or np.median(drift) >= MAX_DRIFT:
        return False
    errors = _mismatches(before, now)
    is_near, is_far = np.abs(SHIFTS) <= MAX_PAN_COLUMNS, np.abs(SHIFTS) > MAX_PAN_COLUMNS + 1
    return bool(errors[is_near].min() < 0.8 * errors[is_far].min())


def _is_replaced(before: Array, now: Array) -> bool:
    return _shows_land(before) and bool((np.abs(before - now) > MAX_TILT).mean() > 0.7)


def _has_slid(before: Array, now: Array) -> bool:
    if not _shows_land(before):
        return False  # Open sea looks the same in every direction.
    errors = _mismatches(before, now)
    unmoved = errors[np.abs(SHIFTS) <= MAX_PAN_COLUMNS].min()
    return bool(unmoved > MIN_RELIEF and errors.min() < 0.5 * unmoved)


def _mismatches(before: Array, now: Array) -> Array:
    """For each of the shifts. Where land has slid out of the overlap, a match proves nothing."""
    differences = before - np.pad(now, SHIFTS[-1], constant_values=np.nan)[_SHIFTED]
    errors = np.nanmean(np.abs(differences).clip(0, 3 * MAX_TILT), axis=1)
    return np.where(_overlaps_with_land(tuple(before)), errors, np.inf)


@lru_cache(maxsize=6)
def _overlaps_with_land(line: tuple[float, ...]) -> list[bool]:
    overlaps = (line[max(0, shift) : COLUMNS + min(0, shift)] for shift in SHIFTS.tolist())
    return [_shows_land(np.array(overlap)) for overlap in overlaps]
