import json

import pytest

from models.evaluation.scoring import Rate


# The bounds are the model card's figures, with room for int8 rounding to differ between CPUs.
# They stop the model from getting worse. The aims are higher: no miss, and 1% of false holds.
@pytest.mark.parametrize(
    ("name", "blocked", "small_misses"),
    [("cases", 265, 1), ("objects", 84, 0), ("corridors", 29, 0)],
)
def test_the_shipped_model_on_real_photos(cli, shared, name, blocked, small_misses):
    scores = json.loads(cli("evaluate", shared / f"test/{name}.csv", "--json").stdout)
    assert scores["miss"]["total"] + scores["small_miss"]["total"] == blocked
    assert scores["miss"]["count"] == 0
    assert scores["small_miss"]["count"] <= small_misses
    assert scores["false_hold"]["count"] <= 0.03 * scores["false_hold"]["total"]


def test_the_shipped_model_on_real_video(cli, shared):
    lines = cli("evaluate", shared / "test/spells.csv", "--json").stdout.splitlines()
    shares = {"blocked": [], "clear": []}
    for spell in map(json.loads, lines):
        shares[spell["truth"]].append(spell["safe_share"])
    assert shares["blocked"] == [0, 0, 0]
    assert sum(shares["clear"]) / 3 >= 0.97


def test_wilson_intervals():
    assert Rate(0, 216).interval == pytest.approx((0, 0.0175), abs=1e-4)
    assert Rate(50, 100).interval == pytest.approx((0.4038, 0.5962), abs=1e-4)
