"""Real things that no network was trained on, pasted into real footage: is any cleared?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.random import Generator

from console.devtools.benchmark import Bench, Rows
from core.camera.video import read_video
from core.checker import LaunchChecker
from core.classes import Array, Rgb
from core.corridor.geometry import Geometry
from core.live.replay import replay
from core.obstacles import SMALLEST_OBJECT
from core.photos import read_photo
from core.rules import Rules
from core.site.home import SHIPPED_MODEL
from core.site.settings import Settings
from core.view.survey import Survey
from data.augment.noise import log_uniform
from data.augment.pasting import laid_over, scaled_layer, stands_out
from data.augment.props import read_cutouts
from data.formats.cases import Case, Spell, read_corridor_cases, read_spells
from data.formats.tables import Table
from data.sets.boxes import object_boxes, portrait_boxes
from data.sets.corpus import cutout_files
from data.sets.splits import is_validation
from models.evaluation.sites import survey_sites
from models.extra import require_training_extra

MOVING, STANDING = 200, 300
FPS, APPEARS_S, ENDS_S = 10, 1.0, 4.0
LARGEST = 0.05  # Of the frame's width.
PLACES = ("on open water", "against the foreshore", "before the far shore")


@dataclass(frozen=True, eq=False)
class Trial:
    what: str
    is_cleared: bool
    rgb: Rgb
    foot_xy: tuple[float, float]


def _layer(sprite: Array, size_px: float) -> Array:
    """`size_px` is the square root of the area that the thing itself covers."""
    return scaled_layer(sprite, size_px / np.sqrt((sprite[..., 3] / 255).mean()))


def _pasted(rgb: Rgb, layer: Array, foot_xy: tuple[float, float]) -> tuple[Rgb, bool]:
    """A copy, and whether the thing can be told from the water."""
    bottom, left = round(foot_xy[1]), round(foot_xy[0] - layer.shape[1] / 2)
    if bottom < len(layer) or not 0 <= left <= rgb.shape[1] - layer.shape[1]:
        return rgb, False
    box = slice(bottom - len(layer), bottom), slice(left, left + layer.shape[1])
    changed, pasted, solid = rgb.copy(), laid_over(rgb[box], layer), layer[..., 3] > 90
    changed[box] = pasted
    return changed, bool(solid.any()) and stands_out(rgb, box, pasted, solid)


def moving(checker: LaunchChecker, root: Path, things: Sequence[Array]) -> Iterator[Trial]:
    """Each appears in a clear window and drifts. It is cleared if it is safe a second later."""
    spells = [spell for spell in read_spells(Table(root / "test/spells.csv")) if not spell.blocked]
    rng = np.random.default_rng(0)
    for number, spell in enumerate(spells):
        thinned = {
            int(time_s * FPS + 1e-6): rgb for time_s, rgb in islice(read_video(spell.clip), 270)
        }
        frames = list(thinned.values())
        count = len(range(number, MOVING, len(spells)))
        trials = (_drift(checker, spell, frames, things, rng) for _ in range(20 * count))
        yield from islice(filter(None, trials), count)


def _drift(
    checker: LaunchChecker,
    spell: Spell,
    frames: Sequence[Rgb],
    things: Sequence[Array],
    rng: Generator,
) -> Trial | None:
    window, size_wh = spell.window, np.array(frames[0].shape[1::-1])
    size = log_uniform(rng, SMALLEST_OBJECT, LARGEST)
    layer = _layer(things[int(rng.integers(len(things)))], size * size_wh[0])
    margin = np.array([layer.shape[1] / 2, min(len(layer), 20)]) / size_wh
    low, high = (
        np.array([window.left, window.top]) + margin,
        (window.right - margin[0], window.bottom),
    )
    if (low >= high).any():
        return None
    start, end = rng.uniform(low, high, (2, 2)) * size_wh
    end[1] = start[1] + 0.2 * (end[1] - start[1])  # Things cross faster than they come nearer.
    count, appears = round(ENDS_S * FPS), round(APPEARS_S * FPS)
    first = int(rng.integers(len(frames) - count))
    clip, shows = list(frames[first : first + count]), []
    for number, (x, y) in enumerate(np.linspace(start, end, count - appears).tolist(), appears):
        clip[number], is_visible = _pasted(clip[number], layer, (x, y))
        shows.append(is_visible)
    if np.mean(shows) < 0.5:
        return None
    timed = ((number / FPS, rgb) for number, rgb in enumerate(clip))
    moments = replay(checker, Settings(window=window), timed)
    is_cleared = any(m.time_s >= APPEARS_S + 1 and not m.result.reasons for m in moments)
    return Trial(f"{spell.clip.name}, size {size:.3f}", is_cleared, clip[-1], (end[0], end[1]))


def standing(checker: LaunchChecker, root: Path, things: Sequence[Array]) -> Iterator[Trial]:
    """Each is put at a true size into a surveyed corridor that is safe without it."""
    cases, photos = read_corridor_cases(Table(root / "test/corridors.csv"))
    surveys, rng = survey_sites(checker, photos), np.random.default_rng(0)
    for number in range(STANDING):
        trial = None
        while trial is None:
            case = cases[int(rng.integers(len(cases)))]
            sprite = things[int(rng.integers(len(things)))]
            trial = _stand(checker, case, surveys[case.site], sprite, PLACES[number % 3], rng)
        yield trial


def _stand(
    checker: LaunchChecker, case: Case, survey: Survey, sprite: Array, place: str, rng: Generator
) -> Trial | None:
    assert case.corridor
    rgb, rules = read_photo(case.image), Rules(corridor=case.corridor)
    geometry = Geometry(case.corridor, len(rgb) / rgb.shape[1])
    water = geometry.footprint(rgb.shape)[::2, ::2] & ~survey.excused & ~survey.cameras_own
    if place == "against the foreshore":
        water[:-1] &= survey.excused[1:]
        water[-1] = False
    rows, columns = np.nonzero(water)
    if not len(rows):
        return None
    # Far water has few pixels, so it is drawn more often.
    pick = int(len(rows) * rng.random() ** (8 if place == "before the far shore" else 3))
    x, y = 2.0 * columns[pick], 2.0 * rows[pick] + 2
    range_m = float(geometry.ranges_m(geometry.angles_of_pixels(y, x, rgb.shape)[1])[1])
    size_m = rng.uniform(5, 12) if place == "before the far shore" else log_uniform(rng, 0.3, 3)
    size_px = max(
        size_m * geometry.px_a_metre(range_m, rgb.shape[1]), SMALLEST_OBJECT * rgb.shape[1]
    )
    changed, is_visible = _pasted(rgb, _layer(sprite, size_px), (x, y))
    if not is_visible or checker.check_by(rgb, rules, survey).reasons:
        return None
    is_cleared = not checker.check_by(changed, rules, survey).reasons
    return Trial(f"{place}, {size_m:.1f} m at {range_m:.0f} m", is_cleared, changed, (x, y))


def measure(bench: Bench) -> Rows:
    root = bench.data
    require_training_extra()
    from models.teachers.outlines import write_cutouts

    boxes = [
        box for box in (*portrait_boxes(root), *object_boxes(root)) if is_validation(box.photo)
    ]
    write_cutouts(boxes, bench.folder, lambda share: None)
    things = read_cutouts(cutout_files(root, bench.folder, held_out=True))
    checker = LaunchChecker(SHIPPED_MODEL)
    for what, trials in (("moving, in the clips", moving), ("in surveyed corridors", standing)):
        cleared = [trial.is_cleared for trial in trials(checker, root, things)]
        yield f"cleared, of things {what}", f"{sum(cleared)} of {len(cleared)}"
