"""Make a survey from frames of one view."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from core.checker import LaunchChecker
from core.classes import WATER, Array, Rgb
from core.corridor.geometry import Geometry
from core.corridor.looks import COARSE_PX
from core.errors import InputError
from core.photos import encode_jpeg
from core.reasons import Reason
from core.rules import WHOLE_FRAME, Corridor, Rules
from core.view.aim import View, aim_by_landmarks, aim_by_sea, record_view
from core.view.horizon import find_horizon
from core.view.scenery import learn_scenery
from core.view.survey import Survey
from core.vision.evidence import Evidence
from core.vision.first_look import FirstLook

KEPT_PHOTOS = 8
LEAST_WATER = 0.05
_TOO_POOR = {
    Reason.TOO_DARK: "too dark",
    Reason.BLOWN_OUT: "overexposed",
    Reason.FLAT: "blank",
    Reason.FOG: "all fog",
    Reason.STATIC: "noise",
    Reason.TOO_SMALL: "too small",
    Reason.MISTED: "blurred",
}


@dataclass(frozen=True, eq=False)
class Seen:
    """One frame of a survey."""

    name: str
    photo: bytes
    evidence: Evidence
    coarse_odds: Array  # Nearby, a check looks coarsely, and then sees wider outlines.


def look_at(checker: LaunchChecker, frames: Iterable[tuple[str, Rgb]]) -> list[Seen]:
    """The frames that are good enough. Footage that is mostly not is refused."""
    good: list[Seen] = []
    poor: list[str] = []
    for name, rgb in frames:
        inspection = checker.inspect(rgb, Rules(window=WHOLE_FRAME))
        # A dark patch is no matter here, so most faults count only if they are the whole frame's.
        if not inspection.is_usable or Reason.MISTED in inspection.faults:
            poor.append(f"{name} is {_TOO_POOR[inspection.faults[-1]]}")
        else:
            good.append(
                Seen(
                    name,
                    encode_jpeg(rgb, quality=92),
                    inspection.evidence,
                    _coarse_odds(checker, rgb),
                )
            )
    if not good and not poor:
        raise InputError("there is no footage to survey")
    if len(poor) >= len(good):
        raise InputError(
            f"{len(poor)} of {len(poor) + len(good)} frames are too poor to survey: {poor[0]}. "
            "Use footage from daylight, through a clean lens."
        )
    return good


def _coarse_odds(checker: LaunchChecker, rgb: Rgb) -> Array:
    first = FirstLook(checker.first_look, rgb, fixed_side_px=checker.first_look.fixed_side_px)
    first.at(*WHOLE_FRAME.slices(first.logits.shape), frame_px=COARSE_PX)
    return Evidence.of_first_look(first.frame, first.logits).odds


def view_of(frames: Sequence[Seen]) -> View:
    evidence = [frame.evidence for frame in frames]
    for frame in frames:
        if frame.evidence.shape_hw != evidence[0].shape_hw:
            raise _another_view(frame, frames[0])
    view = record_view(evidence)
    _require_one_view(frames, view)
    if (view.classes == WATER).mean() < LEAST_WATER:
        raise InputError("the footage shows next to no water; point the camera at the sea")
    return view


def survey_of(frames: Sequence[Seen], view: View, corridor: Corridor | None) -> Survey:
    height, width = view.picture.shape[:2]
    geometry = Geometry(corridor, height / width) if corridor else None
    scenery = learn_scenery(
        [frame.evidence.odds for frame in frames],
        [frame.coarse_odds for frame in frames],
        view,
        geometry,
    )
    return Survey("", view, scenery, tuple(frame.photo for frame in evenly(frames, KEPT_PHOTOS)))


def evenly[T](items: Sequence[T], most: int) -> list[T]:
    picks = np.linspace(0, len(items) - 1, min(most, len(items))).round().astype(int)
    return [items[pick] for pick in picks]


def _require_one_view(frames: Sequence[Seen], view: View) -> None:
    """Two views in equal parts blend into one that each of them fits, so single frames are
    tried as the view too. A few frames in other light may fail such a test by chance."""
    _refuse_strays(frames, view, allowed=0)
    for frame in evenly(frames, 2):
        alone = record_view([frame.evidence])
        kept = sum(not has_moved(alone, each.evidence) for each in frames)
        if alone.has_landmarks and kept >= len(frames) / 3:
            _refuse_strays(frames, alone, allowed=len(frames) // 3)


def _refuse_strays(frames: Sequence[Seen], view: View, *, allowed: int) -> None:
    strays = [frame for frame in frames if has_moved(view, frame.evidence)]
    if len(strays) > allowed:
        kept = next((frame for frame in frames if frame not in strays), frames[-1])
        raise _another_view(strays[0], kept)


def has_moved(view: View, evidence: Evidence) -> bool:
    if view.has_landmarks or view.picture.shape != evidence.rgb.shape:
        return aim_by_landmarks(view, evidence.rgb).has_moved
    horizon = find_horizon(evidence.grey, evidence.cell_classes)
    return aim_by_sea(view, evidence, horizon).has_moved


def _another_view(stray: Seen, kept: Seen) -> InputError:
    return InputError(
        f"the footage is not all of one view: {stray.name} differs from {kept.name}. "
        "Fix the camera, and use only footage from since then."
    )
