import json

import pytest

from models.evaluation.scoring import Rate


@pytest.mark.parametrize(("name", "blocked"), [("cases", 265), ("objects", 84), ("corridors", 29)])
def test_the_shipped_model_on_real_photos(cli, shared, name, blocked):
    scores = json.loads(cli("evaluate", shared / f"test/{name}.csv", "--json").stdout)
    missed = [scores[kind] for kind in ("miss", "small_miss")]
    assert sum(kind["total"] for kind in missed) == blocked
    assert [kind["count"] for kind in missed] == [0, 0]
    assert scores["false_hold"]["count"] <= 0.02 * scores["false_hold"]["total"]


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
