"""Windows and corridors with a known truth: read from a cases file, or derived from masks."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from core.classes import OBSTACLE, UNKNOWN, WATER, Mask
from core.errors import require_between
from core.obstacles import SMALL_OBJECT, SMALLEST_OBJECT
from core.rules import CORRIDOR_LIMITS, Corridor, Window
from core.view.survey import Survey
from data.formats.tables import Row, Table

COLUMNS = ("image", "left", "top", "right", "bottom", "truth")
MARGIN = 0.02  # Labels are not exact, so a clear window keeps this far from anything else.
LARGEST_SLIVER = 0.04  # As an object size.
_TRUTHS = ("blocked", "clear")
_CAMERA = ("camera_height_m", "fov_deg", "horizon")


@dataclass(frozen=True)
class Case:
    """A window or a corridor in one photo."""

    image: Path
    window: Window | None
    blocked: bool
    object_size: float | None = None
    corridor: Corridor | None = None
    site: str = ""
    survey: Survey | None = None

    @property
    def is_small(self) -> bool:
        return self.object_size is not None and self.object_size < SMALL_OBJECT


@dataclass(frozen=True)
class SurveyPhoto:
    image: Path
    corridor: Corridor
    site: str


@dataclass(frozen=True)
class Spell:
    """A window through the whole of a clip."""

    clip: Path
    window: Window
    blocked: bool


def read_cases(path: Path) -> list[Case]:
    return Table(path).parse(COLUMNS, _window_case)


def read_corridor_cases(table: Table) -> tuple[list[Case], list[SurveyPhoto]]:
    rows = table.parse(("image", *_CAMERA, "truth"), _corridor_case)
    cases = [row for row in rows if isinstance(row, Case)]
    return cases, [row for row in rows if isinstance(row, SurveyPhoto)]


def read_spells(table: Table) -> list[Spell]:
    def spell(row: Row) -> Spell:
        return Spell(row.file("clip"), _window(row), row.word("truth", _TRUTHS) == "blocked")

    return table.parse(("clip", *COLUMNS[1:]), spell)


def _window(row: Row) -> Window:
    return Window(*map(row.number, COLUMNS[1:5]))


def _object_size(row: Row) -> float | None:
    size = row.optional_number("object_size")
    require_between("object_size", size or 0, 0, 2)
    return size


def _window_case(row: Row) -> Case:
    is_blocked = row.word("truth", _TRUTHS) == "blocked"
    return Case(row.file("image"), _window(row), is_blocked, _object_size(row))


def _corridor_case(row: Row) -> Case | SurveyPhoto:
    truth = row.word("truth", (*_TRUTHS, "survey"))
    names = [name for name in CORRIDOR_LIMITS if name in _CAMERA or row.cells.get(name)]
    corridor = Corridor(**{name: row.number(name) for name in names})
    image, site = row.file("image"), row.cells.get("site", "")
    if truth == "survey":
        return SurveyPhoto(image, corridor, site)
    return Case(image, None, truth == "blocked", _object_size(row), corridor, site)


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
    is_clear = (inside == WATER).any() and not (near == OBSTACLE).any() and UNKNOWN not in inside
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
        if _is_fair(case, inside) and len(found[case.blocked]) < each:
            found[case.blocked].append(case)
    return found[False] + found[True]


def _is_fair(case: Case, inside: Mask) -> bool:
    """A sliver of something large says more about the label's edge than about the model."""
    if not case.blocked:
        return bool((inside == WATER).all())
    is_obstacle = inside == OBSTACLE
    is_cut_by_the_edge = is_obstacle[1:-1, 1:-1].sum() < is_obstacle.sum()
    return not is_cut_by_the_edge or (case.object_size or 0) > LARGEST_SLIVER
