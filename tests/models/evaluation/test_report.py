import json

from core.site.home import SHIPPED_MODEL
from models.evaluation.gate import ON_SITE, Ruling, Trial, compare
from models.evaluation.report import Report, gate_record
from models.evaluation.scoring import Scores
from models.registry import Registry
from tests.models.evaluation.outcomes import outcome


def scores(holds, misses):
    clear = [outcome(False, 9 * (number < holds)) for number in range(20)]
    return Scores(clear + [outcome(True, 9 * (number >= misses)) for number in range(5)])


def record(old, new):
    ruling = Ruling(compare(old, new, ON_SITE), Trial(old, Scores()), Trial(new, Scores()))
    return json.loads(json.dumps(gate_record(ruling, {SHIPPED_MODEL: "checksum"})))


def test_a_refusal_says_what_got_worse_and_what_to_try():
    report = Report.of(record(scores(9, 2), scores(13, 1)))
    assert report.refusals == ["On your test pictures, needless holds rose from 9 to 13."]
    assert [tuple(measure.row().values()) for measure in report.measures] == [
        ("Things missed on your test pictures", "2 of 5", "1 of 5", "better"),
        ("Needless holds on your test pictures", "9 of 20", "13 of 20", "worse"),
    ]
    assert "Answer more quick checks" in report.next_steps[0]
    assert report.examples[0].words == "Worse: a new needless hold"


def test_a_record_from_an_earlier_release_is_told_too():
    kept = record(scores(9, 0), scores(3, 0))
    report = Report.of({name: kept[name] for name in ("refusals", "before", "after")})
    assert [measure.change for measure in report.measures] == ["same", "better"]
    assert "roll back" in report.next_steps[0]


def test_the_shipped_model_has_the_scores_that_its_challenger_was_measured_against(home):
    registry = Registry(home)
    assert registry.summary()[0]["Needless holds"] == "not tested here"
    registry.add(SHIPPED_MODEL, parent="shipped", gate=record(scores(9, 0), scores(13, 0)))
    rows = [(row["State"], row["Needless holds"]) for row in registry.summary()]
    assert rows == [("refused", "13 of 20"), ("in use", "9 of 20")]
