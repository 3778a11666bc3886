from dataclasses import astuple, replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from console.setup.draft import Draft
from console.setup.gestures import TOOLS, Gesture
from core import InputError, Window
from core.live.engine import Engine
from core.rules import Polygon
from core.site.survey_file import save_survey

places = st.tuples(st.floats(0, 1), st.floats(0, 1))


@pytest.fixture
def engine(home):
    return Engine(home)


def do(draft, tool, start, end=None):
    TOOLS[tool](draft, Gesture(start, end or start, 9 / 16))


def test_a_draft_cannot_undo_what_someone_else_applied_and_an_untouched_one_follows(engine):
    mine, theirs, untouched = Draft(engine), Draft(engine), Draft(engine)
    mine.load(replace(mine.settings, threshold=7))
    theirs.use_camera("0")
    assert not mine.follow()
    with pytest.raises(InputError, match="changed the camera"):
        mine.apply()
    assert untouched.follow()
    assert (untouched.settings.source, engine.settings.threshold) == ("0", 0)


def test_a_wrong_number_is_not_applied_and_typed_ones_outlast_the_switch(engine):
    draft = Draft(engine)
    draft.use_corridor(True)
    draft.change_corridor(length_m=120, camera_height_m=0.3)
    with pytest.raises(InputError, match="Nothing was applied"):
        draft.apply()
    draft.change_corridor(camera_height_m=4)
    draft.use_corridor(False)
    draft.use_corridor(True)
    draft.apply()
    assert (engine.settings.corridor.length_m, engine.settings.corridor.camera_height_m) == (120, 4)


def test_the_same_camera_keeps_its_survey_and_another_has_none(engine, site, home):
    draft = Draft(engine)
    draft.change(source="0", survey=save_survey(site.survey, home.surveys))
    draft.use_camera("0")
    assert engine.survey.view.has_landmarks
    draft.use_camera("1")
    assert engine.survey is None


def test_a_real_camera_gets_none_of_the_simulators_geometry(engine):
    draft = Draft(engine)
    draft.use_corridor(True)
    draft.change(window=Window(0, 0, 0.5, 1), ignore=(Window(0, 0.9, 1, 1),), threshold=3)
    assert draft.with_camera("simulator").corridor
    draft.use_camera("0")
    settings = engine.settings
    assert (settings.corridor, settings.window, settings.ignore) == (None, None, ())
    draft.use_corridor(True)
    assert draft.with_camera("1").corridor


def test_a_loop_that_is_drawn_round_something_becomes_a_zone_of_few_corners(engine):
    draft, along = Draft(engine), [n / 100 for n in range(10, 30)]
    path = [(x, 0.1) for x in along] + [(0.3, y) for y in along] + [(0.4 - x, 0.3) for x in along]
    TOOLS["zone"](draft, Gesture(path[0], (0.1, 0.11), 9 / 16, (*path[1:], (0.1, 0.3))))
    (zone,) = draft.settings.ignore
    assert set(zone.points) == {(0.1, 0.1), (0.3, 0.1), (0.3, 0.3), (0.1, 0.3)}


def test_windows_zones_and_the_horizon_are_set_on_the_picture(engine):
    draft = Draft(engine)
    do(draft, "window", (0.6, 0.8), (0.2, 0.5))
    do(draft, "window", (0.61, 0.79), (0.7, 0.9))
    do(draft, "window", (0.4, 0.7), (0.5, 0.9))
    assert draft.settings.window == Window(0.3, 0.6, 0.8, 1)
    for corner in ((0.1, 0.1), (0.3, 0.1), (0.2, 0.3), (0.11, 0.1)):
        do(draft, "zone", corner)
    do(draft, "zone", (0.2, 0.3), (0.2, 0.5))
    assert draft.settings.ignore == (Polygon(((0.1, 0.1), (0.3, 0.1), (0.2, 0.5))),)
    draft.use_corridor(True)
    do(draft, "horizon", (0.1, 0.3), (0.9, 0.35))
    assert astuple(draft.settings.corridor)[2:4] == pytest.approx((0.325, 2), abs=0.001)


@given(st.lists(st.tuples(st.sampled_from(list(TOOLS)), places, places), max_size=8))
def test_no_gesture_is_an_error_or_changes_what_is_in_force(engine, gestures):
    draft = Draft(engine)
    draft.use_corridor(True)
    for gesture in gestures:
        do(draft, *gesture)
    assert engine.settings == draft.base


def test_earlier_settings_do_not_bring_back_another_views_lens_or_horizon(engine, site, home):
    draft, survey = Draft(engine), save_survey(site.survey, home.surveys)
    draft.change(source="0", survey=survey, corridor=site.corridor)
    draft.apply()
    corridor = replace(site.corridor, horizon=0.7, fov_deg=20, length_m=120)
    earlier = replace(draft.base, corridor=corridor)
    draft.load(earlier)
    assert draft.settings.corridor == corridor
    for other_view in ({"source": "1"}, {"survey": replace(survey, name="old")}):
        draft.load(replace(earlier, **other_view))
        assert draft.settings.corridor == replace(site.corridor, length_m=120)
