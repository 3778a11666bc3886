from models.evaluation.threshold import sweep_outcomes
from tests.models.evaluation.outcomes import outcome


def test_the_suggested_threshold_calms_specks_with_a_margin_to_the_smallest_object():
    specks = [outcome(False, 4), outcome(False, 15)]
    assert sweep_outcomes([outcome(True, 500)] * 10 + specks).suggested == 20
    assert sweep_outcomes([outcome(True, 500)] * 10 + [outcome(True, 18), *specks]).suggested == 5
    assert sweep_outcomes([outcome(True, 500), *specks]).suggested == 0
