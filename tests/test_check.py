import json
import shutil

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import InputError, LaunchChecker, Reason, Window
from core.photos import read_photo
from core.reasons import verdict_of
from core.site.home import SHIPPED_MODEL
from data.formats.cases import read_cases
from data.simulator.render import Renderer
from data.simulator.scene import Scene, random_scene
from models.evaluation.scoring import Rate, score
from tests.conftest import harbour
from tests.spoil import SPOILERS

WATER = Window(0.3, 0.5, 0.7, 0.75)


def test_open_sea_is_safe_and_a_boat_is_not(sea, boat):
    checker = LaunchChecker()
    clear, blocked = checker.check(sea), checker.check(boat)
    assert (clear.verdict, clear.reasons, clear.obstacles) == ("safe", [], [])
    assert (blocked.verdict, blocked.reasons) == ("unsafe", ["obstacle"])
    assert blocked.obstacles[0].left < 0.5 < blocked.obstacles[0].right
    assert blocked.mask.shape == boat.shape[:2]
    assert set(np.unique(blocked.mask)) <= {0, 1, 2, 4}


@given(st.sets(st.sampled_from(Reason)))
def test_safe_is_the_absence_of_every_reason(reasons):
    assert (verdict_of(reasons) == "safe") == (not reasons)
    assert all(reason.meaning.advice for reason in reasons)


def test_the_threshold_means_the_same_at_any_resolution(checker):
    large = harbour(("motorboat", 0, 30), width_px=2560).render().rgb
    sizes = [(2560, 1440), (1920, 1080), (1280, 720), (640, 360)]
    counts = [
        checker.check(cv2.resize(large, s, interpolation=cv2.INTER_AREA)).obstacle_pixels
        for s in sizes
    ]
    assert max(counts) < 1.2 * min(counts)


def test_the_threshold_divides_unsafe_unsure_and_safe(checker, boat):
    found = checker.check(boat)
    limits = (found.obstacle_pixels - 1, found.obstacle_pixels, found.doubtful_pixels)
    assert [checker.check(boat, threshold=n).verdict for n in limits] == [
        "unsafe",
        "unsure",
        "safe",
    ]


def test_an_ignored_zone_hides_a_boat_but_cannot_hide_the_whole_way(checker, boat):
    assert checker.check(boat, ignore=(Window(0.35, 0.35, 0.65, 0.6),)).verdict == "safe"
    assert "nothing_watched" in checker.check(boat, ignore=(Window(0, 0, 1, 1),)).reasons


def test_a_bare_horizon_seldom_holds(checker):
    scenes = (Scene(seed, random_scene(seed).weather, far_land=False) for seed in range(50))
    verdicts = [checker.check(Renderer(s, width_px=960).render().rgb).verdict for s in scenes]
    assert verdicts.count("safe") >= 40


def test_distant_land_in_the_default_window_gives_a_hint(checker):
    island = harbour(("skerry", -10, 90), ("skerry", 8, 95)).render().rgb
    assert "--window" in checker.check(island).hint


@pytest.mark.parametrize("spoiler", SPOILERS)
@pytest.mark.parametrize("window", [WATER, None])
def test_a_picture_that_could_hide_a_boat_is_never_safe(checker, sea, spoiler, window):
    assert checker.check(SPOILERS[spoiler](sea, WATER), window).verdict != "safe"


@pytest.fixture(scope="module")
def clear_cases(shared, checker):
    cases = [case for case in read_cases(shared / "test/cases.csv") if not case.blocked][::40]
    return [(read_photo(case.image, side_px=960), case.window) for case in cases]


@pytest.mark.parametrize("spoiler", SPOILERS)
def test_spoilt_real_photos_are_never_safe(checker, clear_cases, spoiler):
    verdicts = {checker.check(SPOILERS[spoiler](rgb, w), w).verdict for rgb, w in clear_cases}
    assert "safe" not in verdicts


@pytest.mark.parametrize(
    "change",
    [
        lambda rgb: cv2.GaussianBlur(rgb, (0, 0), rgb.shape[1] / 800),
        lambda rgb: (rgb * 0.75 + 45).astype(np.uint8),
    ],
    ids=["soft", "hazy"],
)
def test_soft_and_hazy_photos_still_pass(checker, clear_cases, change):
    assert (
        np.mean([checker.check(change(rgb), w).verdict == "safe" for rgb, w in clear_cases]) > 0.8
    )


def test_dry_land_and_bare_sky_are_not_safe(checker, shared, sea):
    for photo in (shared / "aerial/drone").iterdir():
        assert checker.check(read_photo(photo), WATER).verdict != "safe"
    assert checker.check(sea, Window(0.3, 0, 0.7, 0.3)).reasons == ["no_sea"]


def test_the_shipped_model_on_the_real_cases(checker, shared):
    rates = score(checker, read_cases(shared / "test/cases.csv")).rates
    assert rates["miss"] == Rate(0, 216)
    assert rates["small_miss"].count <= 0.06 * 49
    assert rates["false_hold"].count <= 0.03 * 573


@given(st.integers(1, 700), st.integers(1, 700), st.floats(0, 0.99), st.floats(0, 0.99))
def test_noise_of_any_shape_in_any_window_is_never_safe(checker, height, width, left, top):
    rgb = np.random.default_rng(0).integers(0, 256, (height, width, 3), np.uint8)
    assert checker.check(rgb, Window(left, top, left + 0.01, top + 0.01)).verdict != "safe"


@pytest.mark.parametrize(
    "frame", [np.zeros((9, 9)), np.zeros((9, 9, 3)), np.zeros((0, 9, 3), "B"), "a.jpg"]
)
def test_a_wrong_array_is_refused(checker, frame):
    with pytest.raises(InputError, match="frame"):
        checker.check(frame)


@pytest.mark.parametrize("text", ["0.7,0,0.3,1", "0,0,1", "0,0,640,480", "nan,0,1,1", "middle"])
def test_a_wrong_window_is_refused(text):
    with pytest.raises(InputError, match="window"):
        Window.parse(text)


def test_a_damaged_model_and_a_wrong_answer_are_refused(tmp_path):
    folder = shutil.copytree(SHIPPED_MODEL, tmp_path / "model")
    record = json.loads((folder / "model.json").read_text())
    record["known_answer"] = [value * 0.7 for value in record["known_answer"]]
    (folder / "model.json").write_text(json.dumps(record))
    with pytest.raises(InputError, match="known-answer"):
        LaunchChecker(folder)
    (folder / "model.onnx").write_bytes((folder / "model.onnx").read_bytes()[:-9])
    with pytest.raises(InputError, match="damaged"):
        LaunchChecker(folder)


def test_wilson_intervals():
    assert Rate(0, 216).interval == pytest.approx((0, 0.0175), abs=1e-4)
    assert Rate(50, 100).interval == pytest.approx((0.4038, 0.5962), abs=1e-4)
