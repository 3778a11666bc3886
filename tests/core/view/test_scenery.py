from dataclasses import replace

import cv2
import numpy as np
import pytest

from core import InputError
from core.surveying import look_at, view_of
from core.view.scenery import what_is_new
from core.vision.evidence import DOUBT, Evidence
from tests.shore import CORRIDOR, check, frame, surveyed


def wire(world):
    cv2.line(world, (0, 110), (1100, 95), (25, 25, 25), 3, cv2.LINE_AA)


def test_the_foreshore_holds_until_it_is_surveyed(checker, site):
    rgb = frame(time_s=17)
    assert checker.check(rgb, corridor=CORRIDOR).verdict == "unsafe"
    assert check(checker, site, rgb).verdict == "safe"
    assert check(checker, replace(site, corridor=None), rgb).verdict == "safe"
    assert site.survey.fixtures == ()
    assert site.survey.view.horizon.level == pytest.approx(CORRIDOR.horizon, abs=0.004)


@pytest.mark.parametrize(
    ("corner", "other"),
    [((470, 425), (494, 500)), ((300, 250), (305, 500))],
    ids=["a person on the rocks", "a mast behind them"],
)
def test_something_new_that_stands_up_from_scenery_holds(checker, site, corner, other):
    rgb = frame(paint=lambda world: cv2.rectangle(world, corner, other, (150, 40, 30), -1))
    assert check(checker, site, rgb).verdict == "unsafe"


@pytest.mark.parametrize(
    ("odds", "side_px", "is_new"),
    [(0.3, 10, True), (0.3, 4, False), (3, 4, True), (3, 2, False)],
    ids=["a faint head", "a flower", "something small but plain", "a stalk"],
)
def test_what_is_solid_counts_right_beside_scenery(odds, side_px, is_new):
    rgb, all_odds = np.full((100, 100, 3), 110, np.uint8), np.full((100, 100), -6, np.float32)
    scenery = np.indices((100, 100))[0] >= 60
    rgb[48 : 48 + side_px, 50 : 50 + side_px] = 40
    all_odds[46:60, 46:62] = odds
    evidence = Evidence(rgb, np.zeros((25, 25, 4)), all_odds, all_odds > DOUBT)
    assert what_is_new(evidence, scenery).any() == is_new


def test_a_moored_boat_holds_until_it_is_accepted_and_hides_no_other(checker):
    moored = ("sailboat", -2, 50)
    settings = surveyed(checker, moored)
    (fixture,) = settings.survey.waiting
    assert fixture.kind == "on_water"
    assert check(checker, settings, frame(moored)).verdict == "unsafe"
    assert check(checker, settings, frame()).verdict == "safe"
    accepted = replace(settings, survey=settings.survey.accepting(fixture.number))
    assert check(checker, accepted, frame(moored)).verdict == "safe"
    assert check(checker, accepted, frame(moored, ("kayak", 1, 40))).verdict == "unsafe"


def test_a_boat_beyond_the_corridor_is_not_learned_either(checker):
    moored = ("motorboat", 0, 130)
    longer = replace(surveyed(checker, moored), corridor=replace(CORRIDOR, length_m=150))
    assert check(checker, longer, frame(moored)).verdict == "unsafe"


def test_a_wire_holds_until_it_is_accepted(checker):
    settings = surveyed(checker, paint=wire)
    assert {fixture.kind for fixture in settings.survey.waiting} == {"overhead"}
    assert "overhead" in check(checker, settings, frame(paint=wire)).reasons
    survey = replace(settings.survey, accepted=tuple(f.number for f in settings.survey.fixtures))
    assert check(checker, replace(settings, survey=survey), frame(paint=wire)).verdict == "safe"


@pytest.mark.parametrize(
    ("frames", "cause"),
    [
        (lambda: [frame() // 20] * 3, "too dark"),
        (lambda: [frame(time_s=n, pan_px=120 * (n == 4)) for n in range(5)], "not all of one view"),
        (lambda: [frame(time_s=n, pan_px=120 * (n % 2)) for n in range(6)], "not all of one view"),
        (lambda: [frame(), frame()[:400]], "not all of one view"),
        (list, "no footage"),
    ],
    ids=["dark", "one stray", "half and half", "another shape", "nothing"],
)
def test_footage_that_cannot_be_surveyed_is_refused(checker, frames, cause):
    with pytest.raises(InputError, match=cause):
        view_of(look_at(checker, [(f"frame {n}", rgb) for n, rgb in enumerate(frames())]))
