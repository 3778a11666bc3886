import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.vision.candidates import find_candidates
from core.vision.evidence import DOUBT
from core.vision.first_look import FirstLook
from core.vision.second_look import MOST_LOOKS, take_second_looks


def after_second_looks(peaks, answer):
    """The evidence when the first look has these peaks, and the second gives that answer."""
    water = np.zeros((135, 240, 4), np.float32) + np.float32([-6, 0, -9, -9])
    first = FirstLook(lambda rgb: water, np.zeros((1080, 1920, 3), np.uint8))
    for (x, y), odds in peaks.items():
        first.logits[y : y + 2, x : x + 2, 0] = odds
    everywhere = np.ones((135, 240), bool)
    return take_second_looks(
        lambda pictures: np.full((len(pictures), 1), answer), first, everywhere
    )


@pytest.mark.parametrize(
    ("first", "second", "holds"),
    [(-2.5, 9, True), (2, -6, False), (7, -20, True), (-5, 20, False)],
    ids=["a faint boat", "a whitecap", "what is sure stands", "nothing there"],
)
def test_the_two_looks_decide_together(first, second, holds):
    evidence = after_second_looks({(100, 80): first}, second)
    assert (evidence.marked & (evidence.odds > DOUBT)).any() == holds


def test_candidates_past_the_budget_are_not_cleared():
    peaks = {(8 * n, 80): 2 for n in range(MOST_LOOKS + 1)}
    assert (after_second_looks(peaks, -20).odds > 0).any()


@given(st.integers(0, 10**6))
def test_every_doubtful_peak_of_a_small_hill_is_one_candidate(seed):
    odds = np.full((40, 60), -6, np.float32)
    rng = np.random.default_rng(seed)
    peaks = {
        (6 * x + 3, 8 * y + 4): rng.uniform(-3, 4) for x, y in rng.integers(0, (10, 5), (6, 2))
    }
    for (x, y), peak in peaks.items():
        odds[y, x - 1 : x + 2] = (peak - 1, peak, peak - 1)
    found = list(find_candidates(odds, above=-3.5))
    assert [each.peak_xy for each in found] == sorted(peaks, key=peaks.get, reverse=True)
