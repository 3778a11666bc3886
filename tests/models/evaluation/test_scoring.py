import pytest

from data.formats.cases import read_cases
from models.evaluation.scoring import Rate, score


def test_the_shipped_model_on_the_real_cases(checker, shared):
    rates = score(checker, read_cases(shared / "test/cases.csv")).rates
    assert rates["miss"] == Rate(0, 216)
    assert rates["small_miss"].count <= 0.06 * 49
    assert rates["false_hold"].count <= 0.03 * 573


def test_wilson_intervals():
    assert Rate(0, 216).interval == pytest.approx((0, 0.0175), abs=1e-4)
    assert Rate(50, 100).interval == pytest.approx((0.4038, 0.5962), abs=1e-4)
