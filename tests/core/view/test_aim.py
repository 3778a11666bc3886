from dataclasses import replace

import cv2
import numpy as np
import pytest

from core.live.view_guard import ViewGuard
from core.photos import read_photo
from core.rules import Rules
from core.surveying import look_at, survey_of, view_of
from data.formats.cases import read_corridor_cases
from data.formats.tables import Table
from data.simulator.render import DEFAULT_CAMERA, Renderer
from data.simulator.scene import Scene
from models.evaluation.sites import survey_sites
from tests.shore import PX_A_DEGREE, check, frame, surveyed

KNOCKS = [
    {"pan_px": 86},
    {"pan_px": -300},
    {"pan_px": 720},
    {"tilt_px": 40},
    {"tilt_px": -40},
    {"zoom": 1.5},
    {"roll_deg": 4},
]


@pytest.fixture(scope="module")
def housed(checker):
    return surveyed(checker, housing=True)


@pytest.mark.parametrize("knock", KNOCKS, ids=str)
def test_a_knock_is_noticed_whatever_moves_with_the_camera(checker, site, housed, knock):
    assert check(checker, site, frame(**knock)).reasons == ["camera_moved"]
    assert check(checker, housed, frame(**knock, housing=True)).reasons == ["camera_moved"]


def test_a_passing_boat_and_other_light_are_no_knock(checker, site, housed):
    assert check(checker, housed, frame(time_s=31, housing=True)).reasons == []
    assert check(checker, site, (frame(time_s=9) * 0.6 + 20).astype(np.uint8)).reasons == []
    assert check(checker, site, frame(("sailboat", 0, 30))).reasons == ["obstacle"]


@pytest.mark.parametrize("tilt_deg", [0.75, -0.75, 0.3])
def test_a_small_tilt_is_followed_and_ranges_stay_true(checker, site, tilt_deg):
    sway = {"tilt_px": tilt_deg * PX_A_DEGREE, "pan_px": 4}
    result = check(checker, site, frame(("sailboat", 0, 70), **sway))
    assert result.reasons == ["obstacle"]
    assert result.obstacles[0].range_m == pytest.approx(70, rel=0.07)
    assert check(checker, site, frame(**sway)).reasons == []


def test_open_sea_shows_a_tilt_a_roll_and_a_zoom(checker):
    def sea(time_s=0, **camera):
        scene = Scene(0, far_land=False)
        return Renderer(scene, replace(DEFAULT_CAMERA, **camera), width_px=960).render(time_s).rgb

    seen = look_at(checker, [(str(n), sea(n)) for n in range(3)])
    survey = survey_of(seen, view_of(seen), None)
    assert not survey.view.has_landmarks
    assert checker.check_by(sea(9), Rules(), survey).reasons == []
    for move in ({"horizon": 0.35}, {"horizon": 0.5}, {"roll_deg": 4}, {"horizon": -0.3}):
        assert checker.check_by(sea(**move), Rules(), survey).reasons == ["camera_moved"]


def test_without_a_survey_the_guard_records_the_view_from_good_frames(checker):
    guard = ViewGuard(None)
    dark = checker.inspect(frame() // 30, Rules())
    assert not any(guard.offer(dark, time_s) for time_s in range(9))
    for time_s in range(10, 15):
        guard.offer(checker.inspect(frame(time_s=time_s), Rules()), time_s)
    assert checker.check_by(frame(pan_px=90), Rules(), guard.survey).reasons == ["camera_moved"]
    # It has learned no scenery, since no one has looked at it.
    assert checker.check_by(frame(), Rules(), guard.survey).reasons == ["obstacle"]


def test_a_real_camera_that_was_aimed_anew_and_then_knocked(checker, shared):
    cases, photos = read_corridor_cases(Table(shared / "test/corridors.csv"))
    surveys = survey_sites(checker, photos)
    for case in cases[::12]:
        rgb, rules = read_photo(case.image), Rules(corridor=case.corridor)
        (other,) = (survey for site, survey in surveys.items() if site != case.site)
        assert checker.check_by(rgb, rules, other).verdict != "safe"
        turned = cv2.warpAffine(rgb, cv2.getRotationMatrix2D((960, 540), 4, 1), (1920, 1080))
        for knocked in (np.roll(rgb, 170, axis=1), turned):
            assert checker.inspect(knocked, rules, surveys[case.site]).framing.aim.has_moved
