import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from core.classes import OBSTACLE, UNKNOWN, WATER
from core.photos import encode_jpeg, encode_png
from data.formats.pairs import Pair
from data.sets.partial import place_cases
from models.evaluation.scoring import cases_of, score


@given(st.integers(0, 93), st.integers(0, 51), st.integers(3, 96), st.integers(3, 54))
def test_a_place_lies_within_its_window(left, top, width, height):
    mask = np.full((54, 96), UNKNOWN, np.uint8)
    mask[top : top + height, left : left + width] = WATER
    [case] = place_cases("photo.jpg", mask)
    assert (mask[case.window.slices(mask.shape)] == WATER).sum() == (mask == WATER).sum()
    assert (mask[case.place.slices(mask.shape)] == WATER).all()


def test_an_answer_is_scored_at_its_own_place_only(checker, boat, tmp_path):
    [seen] = checker.check(boat).obstacles
    row, left = round((seen.top + seen.bottom) / 2 * 540), round(seen.left * 960)
    mask = np.full((540, 960), UNKNOWN, np.uint8)
    mask[row - 5 : row + 5, left + 20 : left + 40] = OBSTACLE
    mask[row - 5 : row + 5, left - 50 : left - 30] = WATER  # The boat is in its window.
    mask[500:510, 100:110] = OBSTACLE  # Nothing shows here.
    pair = Pair(tmp_path / "a.jpg", tmp_path / "am.png")
    pair.photo.write_bytes(encode_jpeg(boat))
    pair.mask.write_bytes(encode_png(mask))
    scores = score(checker, cases_of([pair]), [pair])
    outcomes = [(outcome.case.blocked, outcome.is_wrong) for outcome in scores.outcomes]
    assert outcomes == [(False, False), (True, False), (True, True)]
    assert scores.pixel_scores == {}
