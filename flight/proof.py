"""Prove a set-up on the site's own frames: put things into them at true size, and check."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.checker import LaunchChecker
from core.classes import Array, Rgb
from core.corridor.coverage import Coverage, coverage, largest_passed_m, mounting_warning
from core.corridor.geometry import Geometry
from core.errors import InputError
from core.obstacles import Obstacle
from core.photos import read_photo
from core.reasons import Reason
from core.result import CheckResult
from core.site.settings import Settings
from core.view.framing import Framing
from data.augment.pasting import laid_over
from data.simulator import shapes

KINDS = {"swimmer": shapes.swimmer, "kayak": shapes.kayak, "mast": shapes.pole}
PLACES = 8  # Along the corridor.
TRIES = 2  # At each place: in another frame, and another lane.
LANES = (0.0, -0.3, 0.3)  # Of the corridor's width.
HAZE = 0.8  # The share of its contrast that a thing keeps.


@dataclass(frozen=True)
class Proof:
    frames: int
    held: int
    reasons: dict[Reason, int]  # Frames with each.
    # For each kind of thing: the ranges that it was put at, and whether it always held there.
    tried: dict[str, list[tuple[int, bool]]]
    notes: list[str]
    pictures: list[tuple[str, CheckResult]]  # The farthest of each kind, and a frame that held.

    def seen_to_m(self, kind: str) -> float:
        """The farthest range that it was found at, with no miss nearer."""
        farthest_m = 0.0
        for range_m, is_found in self.tried[kind]:
            if not is_found:
                break
            farthest_m = range_m
        return farthest_m

    def sentences(self) -> list[str]:
        lines = []
        for kind, tries in self.tried.items():
            missed = _listed([f"{range_m:.0f}" for range_m, is_found in tries if not is_found])
            if not tries:
                lines.append(f"No open water was in view to put a {kind} on.")
            elif missed:
                lines.append(f"A {kind} was missed at {missed} m.")
            else:
                lines.append(f"A {kind} is seen all the way, out to {tries[-1][0]:.0f} m.")
        why = ", ".join(f"{reason.words} in {count}" for reason, count in self.reasons.items())
        held = f"{self.held} of the survey's {self.frames} frames would have held"
        return [*lines, *self.notes, f"{held}: {why}." if why else f"{held}."]

    def to_json(self) -> dict[str, Any]:
        return {
            "frames": self.frames,
            "held": self.held,
            "reasons": self.reasons,
            "seen_to_m": {kind: self.seen_to_m(kind) for kind in self.tried},
            "sentences": self.sentences(),
        }


def prove(
    checker: LaunchChecker,
    settings: Settings,
    report: Callable[[float], object] = lambda share: None,
) -> Proof:
    if not (survey := settings.survey):
        raise InputError("The proof needs a survey.")
    frames = [read_photo(photo) for photo in survey.photos]
    plain = [checker.check_by(rgb, settings, survey) for rgb in frames]
    held = [result for result in plain if result.reasons]
    reasons = Counter(reason for result in held for reason in result.reasons)
    pictures = [("A frame that held", held[0])] if held else []
    tried: dict[str, list[tuple[int, bool]]] = {}
    framing = Framing.of(survey.view.picture, settings, survey)
    if geometry := framing.geometry:
        # A frame that holds anyway cannot show that it caught the thing.
        clear = [rgb for rgb, result in zip(frames, plain, strict=True) if not result.reasons]
        for number, kind in enumerate(KINDS):
            tried[kind], farthest = _try_kind(checker, settings, geometry, kind, clear or frames)
            if farthest:
                range_m, _ = tried[kind][-1]
                pictures.append((f"A {kind} at {range_m:.0f} m", farthest))
            report((number + 1) / len(KINDS))
    notes = blind_spots(framing)
    return Proof(len(frames), len(held), dict(reasons.most_common()), tried, notes, pictures)


def _try_kind(
    checker: LaunchChecker, settings: Settings, geometry: Geometry, kind: str, frames: Sequence[Rgb]
) -> tuple[list[tuple[int, bool]], CheckResult | None]:
    assert settings.survey
    corridor, rng = geometry.corridor, np.random.default_rng(0)
    scenery = settings.survey.excused | settings.survey.cameras_own
    nearest_m = coverage(geometry, scenery).in_view_from_m + 2
    tries, result = [], None
    for step, range_m in enumerate(np.linspace(nearest_m, corridor.length_m, PLACES).tolist()):
        found = []
        for attempt in range(step * TRIES, (step + 1) * TRIES):
            across_m = LANES[attempt % len(LANES)] * corridor.width_m
            place_m = geometry.on_plan(across_m, range_m, corridor.heading_deg)
            x, y = geometry.camera.project(place_m)
            is_in_view = 0 < x < 1 and 0 < y < 1
            # Nothing floats on land, and `blind_spots` speaks for what is hidden there.
            if not is_in_view or scenery[int(y * len(scenery)), int(x * scenery.shape[1])]:
                continue
            frame = frames[attempt % len(frames)]
            rgb, box = with_thing(frame, KINDS[kind](rng), place_m, geometry)
            result = checker.check_by(rgb, settings, settings.survey)
            found.append(_holds_for(result, box))
        if found:
            tries.append((round(range_m), all(found)))
    return tries, result


def _holds_for(result: CheckResult, box: Obstacle) -> bool:
    is_counted = any(reason.meaning.depends_on_threshold for reason in result.reasons)
    return is_counted and any(found.blocking and found.touches(box) for found in result.obstacles)


def with_thing(
    rgb: Rgb, shape: shapes.Shape, place_m: Array, geometry: Geometry
) -> tuple[Rgb, Obstacle]:
    """A copy of the frame, with the shape standing on the water at that place, and its box."""
    size_wh = np.array(rgb.shape[1::-1])
    anchors = place_m + np.array([(0, 0, 0), (1, 0, 0), (0, 0, 1)])
    foot, beside, above = geometry.camera.project(anchors) * size_wh
    placing = np.column_stack([beside - foot, above - foot, foot])
    left, right, top = shape.extent_m
    corners = np.array([(x, y, 1) for x in (left, right) for y in (0, top)]) @ placing.T
    x0, y0 = np.maximum(corners.min(axis=0) - 2, 0).astype(int)
    x1, y1 = np.minimum(corners.max(axis=0) + 2, size_wh).astype(int)
    placing[:, 2] -= (x0, y0)
    changed = rgb.copy()
    layer = shapes.paint(shape, placing, (x1 - x0, y1 - y0)) * HAZE
    changed[y0:y1, x0:x1] = laid_over(rgb[y0:y1, x0:x1], layer)
    left, top, right, bottom = np.divide([x0, y0, x1, y1], np.tile(size_wh, 2)).tolist()
    return changed, Obstacle(left=left, top=top, right=right, bottom=bottom, pixels=0, confidence=1)


def blind_spots(framing: Framing) -> list[str]:
    """What these settings would let pass, in plain words."""
    geometry, threshold = framing.geometry, framing.rules.threshold
    if geometry is None:
        hidden = (framing.way & framing.unwatched).sum() / framing.way.sum()
        lines = [f"Zones and scenery hide {hidden:.0%} of the window."] if hidden >= 0.005 else []
        if threshold:
            side = threshold**0.5 / framing.shape_hw[1]
            lines.append(
                f"The threshold lets pass a thing {side:.1%} of the picture's width across."
            )
        return lines
    seen = coverage(geometry, framing.unwatched)
    lines = [f"The first {seen.in_view_from_m:.0f} m are under the picture's edge, and unwatched."]
    if stretches := _listed([f"{start:.0f} to {end:.0f} m" for start, end in _hidden_m(seen)]):
        lines.append(f"Zones or scenery leave water unwatched from {stretches}.")
    if threshold:
        far_m, side_m = geometry.corridor.length_m, largest_passed_m(geometry, threshold)
        lines.append(f"At {far_m:.0f} m, the threshold lets pass a thing {side_m:.1f} m across.")
    return [*lines, *filter(None, [mounting_warning(geometry)])]


def _hidden_m(seen: Coverage) -> list[tuple[float, float]]:
    """The stretches beyond the picture's edge. Those that touch are joined."""
    stretches: list[tuple[float, float]] = []
    for start_m, end_m in seen.hidden_m:
        if stretches and start_m <= stretches[-1][1]:
            stretches[-1] = stretches[-1][0], end_m
        elif end_m > seen.in_view_from_m:
            stretches.append((max(start_m, seen.in_view_from_m), end_m))
    return stretches


def _listed(words: list[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)
