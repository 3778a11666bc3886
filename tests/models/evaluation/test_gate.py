from core import LaunchChecker
from models.evaluation.gate import Gate, compare
from models.evaluation.scoring import Scores
from tests.models.evaluation.outcomes import outcome


def test_catching_one_more_does_not_pay_for_a_new_miss():
    old, new = (
        Scores([outcome(True, 9), outcome(True, 0)]),
        Scores([outcome(True, 0), outcome(True, 9)]),
    )
    assert "misses 1" in compare(old, new, "photos")[0].cause
    assert compare(old, old, "photos") == []
    [refusal] = compare(Scores([outcome(False, 0)]), Scores([outcome(False, 9)]), "Here")
    assert refusal.cause == "Here, needless holds rose from 0 to 1."


def test_the_gate_refuses_a_blind_model_without_any_site_label(checker, variant, frames, tmp_path):
    gate = Gate(checker, frames, [], tmp_path)
    assert gate.rule_on(checker).refusals == []
    assert "misses" in gate.rule_on(LaunchChecker(variant(12))).refusals[0].cause
