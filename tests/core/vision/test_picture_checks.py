import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import Window
from core.photos import read_photo
from data.formats.cases import read_cases
from tests.spoil import SPOILERS

WATER = Window(0.3, 0.5, 0.7, 0.75)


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


@given(st.integers(1, 700), st.integers(1, 700), st.floats(0, 0.99), st.floats(0, 0.99))
def test_noise_of_any_shape_in_any_window_is_never_safe(checker, height, width, left, top):
    rgb = np.random.default_rng(0).integers(0, 256, (height, width, 3), np.uint8)
    assert checker.check(rgb, Window(left, top, left + 0.01, top + 0.01)).verdict != "safe"
