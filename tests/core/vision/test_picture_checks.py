import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import Corridor, Window
from core.camera.video import read_video
from core.classes import OBSTACLE
from core.photos import read_photo
from data.formats.cases import read_cases
from tests.spoil import REASONS, SPOILERS

WATER = Window(0.3, 0.5, 0.7, 0.75)


@pytest.mark.parametrize("spoiler", SPOILERS)
@pytest.mark.parametrize("window", [WATER, None])
def test_a_picture_that_could_hide_a_boat_says_why(checker, sea, spoiler, window):
    reasons = checker.check(SPOILERS[spoiler](sea, WATER), window).reasons
    assert REASONS[spoiler] & set(reasons)


@pytest.fixture(scope="module")
def clear_cases(shared, checker):
    cases = [case for case in read_cases(shared / "test/cases.csv") if not case.blocked][::40]
    return [(read_photo(case.image, side_px=960), case.window) for case in cases]


@pytest.mark.parametrize("spoiler", SPOILERS)
def test_spoilt_real_photos_are_never_safe(checker, clear_cases, spoiler):
    found = [checker.check(SPOILERS[spoiler](rgb, w), w).reasons for rgb, w in clear_cases]
    assert all(found)
    assert np.mean([bool(REASONS[spoiler] & set(reasons)) for reasons in found]) >= 0.8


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


def test_a_lawn_is_seen_as_land(checker, shared):
    for photo in (shared / "aerial/drone").iterdir():
        result = checker.check(rgb := read_photo(photo), WATER)
        assert result.verdict == "unsafe"
        assert (result.mask[WATER.slices(rgb.shape)] == OBSTACLE).mean() > 0.6


@pytest.mark.parametrize(
    "window", ["0.65,0.55,0.95,0.9", "0.75,0.45,0.95,0.6", "0.55,0.8,0.75,0.95"]
)
def test_a_beach_is_not_water(checker, shared, window):
    _, bay = next(read_video(shared / "clips/bay.mp4"))
    assert {"obstacle", "no_sea"} & set(checker.check(bay, Window.parse(window)).reasons)


def test_bare_sky_is_no_sea(checker, sea):
    assert checker.check(sea, Window(0.3, 0, 0.7, 0.3)).reasons == ["no_sea"]


@pytest.mark.parametrize(
    ("name", "window", "reason"),
    [
        ("hull-fills-window.jpg", "0.3,0.5,0.7,0.9", "obstacle"),
        ("defocus-with-caption.jpg", "0.0063,0.4565,0.3802,0.6361", "misted"),
        ("320-wide.png", "0.4536,0.3852,0.8661,0.5102", "too_small"),
    ],
)
def test_pictures_that_were_once_called_safe(checker, shared, name, window, reason):
    rgb = read_photo(shared.parent / "faults/pictures" / name)
    assert reason in checker.check(rgb, Window.parse(window)).reasons


@pytest.mark.parametrize("grey", [255, 225, 30])
def test_a_plain_hull_that_fills_the_window_is_an_obstacle(checker, sea, grey):
    rgb = cv2.fillPoly(
        sea.copy(), [np.array([(130, 190), (860, 200), (820, 450), (200, 450)])], (grey,) * 3
    )
    assert checker.check(rgb, WATER).verdict == "unsafe"


def test_letterbox_bars_do_not_pass_for_sharpness(checker, sea):
    rgb = SPOILERS["out of focus"](sea, WATER)
    rgb[:50] = rgb[-50:] = 0
    assert "misted" in checker.check(rgb, WATER).reasons


def test_too_few_pixels_for_the_job_are_too_small(checker, sea):
    assert checker.check(cv2.resize(sea, (400, 225))).reasons == ["too_small"]
    far = Corridor(camera_height_m=3, fov_deg=62, horizon=0.42, length_m=400)
    assert "too_small" in checker.check(sea, corridor=far).reasons


@given(st.integers(1, 700), st.integers(1, 700), st.floats(0, 0.99), st.floats(0, 0.99))
def test_noise_of_any_shape_in_any_window_is_never_safe(checker, height, width, left, top):
    rgb = np.random.default_rng(0).integers(0, 256, (height, width, 3), np.uint8)
    assert checker.check(rgb, Window(left, top, left + 0.01, top + 0.01)).verdict != "safe"
