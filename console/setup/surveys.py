"""From footage or the site's camera to a saved survey, and what it found in plain words."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from console.setup.own_lens import require_own_lens
from core.camera.capture import Frame
from core.camera.footage import Footage
from core.checker import LaunchChecker
from core.classes import Rgb
from core.clock import now_s
from core.corridor.geometry import Geometry
from core.corridor.looks import finest_look_px
from core.errors import InputError, require_between
from core.photos import read_photo
from core.rules import CORRIDOR_LIMITS, Corridor
from core.site.home import Home
from core.site.settings import Settings
from core.site.survey_file import recorded_view, save_survey
from core.surveying import Seen, evenly, has_moved, look_at, survey_of, view_of
from core.view.aim import View
from core.view.horizon import Horizon
from core.view.survey import Fixture, FixtureKind

FRAMES = 16  # Enough to tell what stays from what passes.
MOST_PHOTOS = 32
WATCH_S = 30.0
LONGEST_VIDEO_FRAMES = 3000  # Of a longer one, only the start is used.
LENS = {"camera_height_m", "fov_deg"}
NamedFrames = Iterator[tuple[str, Rgb]]


def frames_in(paths: Sequence[Path]) -> NamedFrames:
    footage = [Footage.at(path) for path in paths]
    for photo in evenly([photo for each in footage for photo in each.photos], MOST_PHOTOS):
        yield photo.name, read_photo(photo, side_px=finest_look_px(None))
    videos = [each for each in footage if not each.photos]
    for video in videos:
        length = min(video.count(), LONGEST_VIDEO_FRAMES)
        step = max(1, length // max(2, FRAMES // len(videos)))
        for time_s, rgb in itertools.islice(video.frames(side_px=0), 0, length, step):
            yield f"{video.path.name} at {time_s:.1f} s", rgb


def frames_from(newest: Callable[[float], Frame], report: Callable[[float], object]) -> NamedFrames:
    """Half a minute of a camera. `newest` gives a frame from that moment or later."""
    started_s = now_s()
    for number in range(FRAMES):
        after_s = number * WATCH_S / (FRAMES - 1)
        yield f"the frame at {after_s:.0f} s", newest(started_s + after_s).rgb
        report((number + 1) / FRAMES)


def surveyed(
    home: Home,
    checker: LaunchChecker,
    settings: Settings,
    frames: Iterable[tuple[str, Rgb]],
    given: dict[str, float] | None = None,
) -> Settings:
    """The settings with a new survey, whose file is saved. `given` are fields of the corridor."""
    given = given or {}
    fields = (asdict(settings.corridor) if settings.corridor else {}) | given
    has_corridor = bool(fields.keys() - {"horizon", "roll_deg"})
    if has_corridor and not fields.keys() >= LENS:
        raise InputError("a corridor needs both --camera-height and --fov")
    for name, value in fields.items():  # A wrong value is refused before the long wait.
        require_between(name, value, *CORRIDOR_LIMITS[name])
    seen = look_at(checker, frames)
    view = view_of(seen)
    if not given.keys() >= LENS:
        require_own_lens(settings, view.picture)
    corridor = None
    if view.horizon is None and not has_corridor and "horizon" in fields:
        view = replace(view, horizon=Horizon(fields["horizon"], fields.get("roll_deg", 0.0)))
    if has_corridor:
        horizon = _horizon(home, settings, seen, view, is_given="horizon" in given)
        corridor = Corridor(**(fields | horizon | given))
    survey = save_survey(survey_of(seen, view, corridor), home.surveys)
    return replace(settings, corridor=corridor, survey=survey)


def _horizon(
    home: Home, settings: Settings, seen: Sequence[Seen], view: View, *, is_given: bool
) -> dict[str, float]:
    """The corridor's fields for the horizon that was found. Empty where the saved one is better."""
    try:
        earlier = settings.survey or recorded_view(home.surveys, settings.source)
        is_knocked = earlier is not None and has_moved(earlier.view, seen[-1].evidence)
    except InputError:
        is_knocked = True  # The record is damaged, so there is no telling.
    may_keep = settings.corridor is not None and not is_knocked
    # The saved one may come from landmarks, while the one found may be a far shore's waterline.
    if may_keep and (settings.survey or view.horizon is None):
        return {}
    if view.horizon:
        return {"horizon": view.horizon.level, "roll_deg": view.horizon.roll_deg}
    if is_given:
        return {}
    raise InputError(
        "no horizon is in view. Give it with --horizon; or survey without a corridor, and then tap "
        "landmarks at known distances in Set up."
    )


def describe(fixture: Fixture, settings: Settings) -> str:
    box, survey = fixture.box, settings.survey
    if fixture.kind is FixtureKind.OVERHEAD:
        return "A wire or a bridge over the water"
    middle = (box.left + box.right) / 2
    side = "on the left" if middle < 0.4 else "on the right" if middle > 0.6 else "ahead"
    if not (settings.corridor and survey):
        return f"Something on the water {side}"
    height, width = survey.view.picture.shape[:2]
    geometry = Geometry(settings.corridor, height / width)
    _, dip = geometry.angles(middle, box.bottom)
    _, range_m, _ = geometry.ranges_m(dip)
    return f"Something on the water {side}, {min(float(range_m), 9999):.0f} m out"


def findings(settings: Settings) -> list[str]:
    assert settings.survey
    view, corridor = settings.survey.view, settings.corridor
    lines = [f"{settings.survey.excused.mean():.0%} of the picture is land or foreshore."]
    if view.captions.any():
        lines.append("The camera's captions are known, and hold nothing.")
    if view.horizon is None:
        lines.append("No horizon was found.")
    else:
        lines.append(f"The water ends {view.horizon.level:.3f} of the way down the picture.")
        if corridor and corridor.horizon > view.horizon.level + 0.01:
            lines.append("The horizon is set below that, so the higher line is used when it shows.")
    if view.has_landmarks:
        lines.append(f"{len(view.landmarks)} landmarks prove the aim.")
    else:
        missed = "a turn to the side" if view.horizon else "a move"
        lines.append(f"No landmarks are in view, so {missed} may go unnoticed. Take in some land.")
    return lines


def survey_json(settings: Settings) -> dict[str, Any]:
    assert settings.survey
    survey, corridor, found = settings.survey, settings.corridor, settings.survey.view.horizon
    return {
        "survey": survey.name,
        "horizon": corridor.horizon if corridor else found and found.level,
        "roll_deg": corridor.roll_deg if corridor else found and found.roll_deg,
        "scenery_share": round(float(survey.excused.mean()), 4),
        "has_captions": bool(survey.view.captions.any()),
        "landmarks": len(survey.view.landmarks),
        "fixtures": [
            asdict(fixture)
            | {"what": describe(fixture, settings), "accepted": fixture.number in survey.accepted}
            for fixture in survey.fixtures
        ],
    }
