"""Launch windows with a known truth: read from a cases file, or derived from masks."""

import csv
import io
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from core.classes import OBSTACLE, WATER, Mask
from core.errors import InputError, require_between
from core.obstacles import SMALL_OBJECT, SMALLEST_OBJECT
from core.rules import Window

COLUMNS = ("image", "left", "top", "right", "bottom", "truth")
MARGIN = 0.02  # Labels are not exact, so a clear window keeps this far from anything else.
MAX_FILE_MB = 50


@dataclass(frozen=True)
class Case:
    image: Path
    window: Window
    blocked: bool
    object_size: float | None = None

    @property
    def is_small(self) -> bool:
        return self.object_size is not None and self.object_size < SMALL_OBJECT


def read_cases(path: Path) -> list[Case]:
    """Images are named relative to the file. Semicolons and tabs may come with decimal commas."""
    if path.stat().st_size > MAX_FILE_MB * 1e6:
        raise InputError(f"{path}: a cases file may be at most {MAX_FILE_MB} MB")
    try:
        lines = io.StringIO(path.read_text("utf-8-sig")).readlines()
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text; save it as CSV UTF-8") from None
    start = next((n for n, line in enumerate(lines) if "truth" in line.lower()), 0)
    delimiter = max(",;\t", key="".join(lines[start : start + 1]).count)
    rows = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True)
    header = ["_".join(name.lower().split()) for name in next(rows, [])]
    if wrong := [name for name in COLUMNS if header.count(name) != 1]:
        raise InputError(f"{path}: needs one column each of {', '.join(wrong)}")
    cases = []
    for row in rows:
        cells = [cell.strip() for cell in row]
        try:
            if any(cells[len(header) :]):
                raise InputError("has more cells than the header")
            if any(cells):
                cases.append(_parse(dict(zip(header, cells, strict=False)), path.parent))
        except ValueError as error:
            raise InputError(f"{path}, line {start + rows.line_num}: {error}") from error
    if not cases:
        raise InputError(f"{path}: has no cases")
    return cases


def _parse(row: dict[str, str], folder: Path) -> Case:
    def number(name: str) -> float:
        try:
            return float(row.get(name, "").replace(",", "."))
        except ValueError:
            raise InputError(f"{name} should be a number, not {row.get(name, '')!r}") from None

    truth = row.get("truth", "").lower()
    if truth not in ("blocked", "clear"):
        raise InputError(f"truth should be blocked or clear, not {truth!r}")
    if not row.get("image"):
        raise InputError("names no image")
    size = number("object_size") if row.get("object_size") else None
    require_between("object_size", size or 0, 0, 2)
    window = Window(*map(number, COLUMNS[1:5]))
    return Case(folder / row["image"].replace("\\", "/"), window, truth == "blocked", size)


def case_in(image: Path, mask: Mask, window: Window) -> Case | None:
    """None when the mask leaves the truth open: a sliver, an edge close by, or unknown pixels."""
    inside = mask[window.slices(mask.shape)]
    count, _, stats, _ = cv2.connectedComponentsWithStats((inside == OBSTACLE).astype(np.uint8))
    if count > 1:
        size = float(np.sqrt(stats[1:, cv2.CC_STAT_AREA].max()) / mask.shape[1])
        return Case(image, window, True, size) if size >= SMALLEST_OBJECT else None
    wider = Window(
        max(0, window.left - MARGIN),
        max(0, window.top - MARGIN),
        min(1, window.right + MARGIN),
        min(1, window.bottom + MARGIN),
    )
    near = mask[wider.slices(mask.shape)]
    is_clear = (inside == WATER).any() and not (near == OBSTACLE).any() and inside.max() <= 2
    return Case(image, window, False) if is_clear else None


def cases_from_mask(image: Path, mask: Mask, rng: Generator, *, each: int = 3) -> list[Case]:
    """Up to `each` clear and `each` blocked windows, mostly on water."""
    found: dict[bool, list[Case]] = {True: [], False: []}
    for _ in range(20 * each):
        width, height = rng.uniform((0.25, 0.12), (0.45, 0.25))
        left, top = rng.uniform((0, 0), (1 - width, 1 - height))
        window = Window(*(round(float(x), 4) for x in (left, top, left + width, top + height)))
        inside = mask[window.slices(mask.shape)]
        if (inside == WATER).mean() < 0.6 or not (case := case_in(image, mask, window)):
            continue
        # A sliver of something large says more about the label's edge than about the model.
        whole = (inside[1:-1, 1:-1] == OBSTACLE).sum() == (inside == OBSTACLE).sum()
        is_fair = (
            whole or (case.object_size or 0) > 0.04 if case.blocked else (inside == WATER).all()
        )
        if is_fair and len(found[case.blocked]) < each:
            found[case.blocked].append(case)
    return found[False] + found[True]
