"""Where the camera pointed when it was calibrated, and whether it still does."""

from dataclasses import dataclass

import numpy as np

from core.classes import SKY, WATER, Array
from core.errors import InputError
from core.evidence import Evidence

COLUMNS = 60
MAX_TILT = 0.02  # Of the frame's height.
MAX_PAN_COLUMNS = 1
MIN_RELIEF = 0.004
MIN_LAND_SHARE = 0.2


@dataclass(frozen=True)
class Aim:
    """From left to right, in fractions of the height: where the sky ends and the water starts."""

    aspect: float
    skyline: tuple[float, ...]
    waterline: tuple[float, ...]

    def __post_init__(self) -> None:
        if not len(self.skyline) == len(self.waterline) == COLUMNS:
            raise InputError(f"skyline and waterline need {COLUMNS} values each")

    @classmethod
    def of(cls, evidence: Evidence) -> "Aim":
        height, width = evidence.cell_classes.shape
        picks = ((np.arange(COLUMNS) + 0.5) * width / COLUMNS).astype(int)
        classes = evidence.cell_classes[:, picks]

        def first(cells: Array) -> tuple[float, ...]:
            rows = np.where(cells.any(axis=0), cells.argmax(axis=0), height)
            return tuple((rows / height).round(3).tolist())

        return cls(round(height / width, 3), first(classes != SKY), first(classes == WATER))

    def differs_from(self, other: "Aim") -> bool:
        """Boats change some columns, and haze a skyline. A knock moves most of everything."""
        if abs(self.aspect - other.aspect) > 0.02:
            return True
        if np.median(np.abs(np.subtract(self.waterline, other.waterline))) > MAX_TILT:
            return True
        return _has_panned(np.array(self.skyline), np.array(other.skyline)) or _has_panned(
            np.array(self.waterline), np.array(other.waterline)
        )


def _shows_land(line: Array) -> bool:
    """A sail is tall but narrow, and it moves by itself."""
    relief = np.abs(line - np.median(line))
    return bool(relief.mean() >= MIN_RELIEF and (relief > MAX_TILT / 2).mean() >= MIN_LAND_SHARE)


def _has_panned(before: Array, now: Array) -> bool:
    if not _shows_land(before):
        return False  # Open sea looks the same in every direction.
    shifts = np.arange(-COLUMNS // 3, COLUMNS // 3 + 1)
    errors = np.array([_mismatch(before, now, int(shift)) for shift in shifts])
    unmoved = errors[np.abs(shifts) <= MAX_PAN_COLUMNS].min()
    has_slid = unmoved > MIN_RELIEF and errors.min() < 0.5 * unmoved
    return bool(has_slid or (np.abs(before - now) > MAX_TILT).mean() > 0.7)


def _mismatch(before: Array, now: Array, shift: int) -> float:
    overlap = before[max(0, shift) : COLUMNS + min(0, shift)]
    if not _shows_land(overlap):
        return np.inf  # The land has slid out of the overlap, so a match would prove nothing.
    difference = overlap - now[max(0, -shift) : COLUMNS - max(0, shift)]
    return float(np.abs(difference).clip(0, 3 * MAX_TILT).mean())
