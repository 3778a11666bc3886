import json
from types import SimpleNamespace

import pytest

from console.fleet.pacing import TOPIC_BYTES, Pacer
from console.fleet.topics import Leaf, Upkeep, bytes_on_the_wire
from core.reasons import Reason, verdict_of

HOUR = 3600
UPKEEP = Upkeep(version="1", disk_free_mb=1, availability=None)


def reading(*reasons, obstacles=0):
    report = {"verdict": verdict_of(reasons), "rest": "." * (350 + 250 * obstacles)}
    return SimpleNamespace(
        reasons=reasons,
        verdict=verdict_of(reasons),
        live=True,
        valid_for_s=0.9,
        sighting=SimpleNamespace(thumbnail_jpeg=b"." * 9000),
        to_json=lambda: report,
    )


CALM = [reading()]
RESTLESS = [reading(), reading(Reason.OBSTACLE, obstacles=50), reading(Reason.WEAK_EVIDENCE)]


def speak(scene, seconds, *, is_watched, is_metered=True, spent=0):
    """Each reading, with what was sent on it."""
    pacer = Pacer(console="abcdef", is_metered=is_metered, upkeep=lambda: UPKEEP, now_s=0)
    pacer.watching.spend(spent)
    for tick in range(seconds * 4):
        pacer.pass_time(tick / 4)
        now = scene[tick % len(scene)]
        yield now, list(pacer.due(now, moment=1.8e9 + tick / 4, is_watched=is_watched))


@pytest.mark.parametrize("scene", [CALM, RESTLESS], ids=["calm", "never settles"])
@pytest.mark.parametrize("is_watched", [False, True])
def test_a_month_costs_under_a_gigabyte(scene, is_watched):
    posts = [
        post
        for _, sent in speak(scene, 4 * HOUR, is_watched=is_watched, spent=3_000_000)
        for post in sent
    ]
    total = sum(
        bytes_on_the_wire(
            len(post.payload) + TOPIC_BYTES * post.wants_receipt, has_receipt=post.wants_receipt
        )
        for post in posts
    )
    assert total * 6 * 31 < 0.9e9
    assert {post.leaf for post in posts} == set(Leaf) - {Leaf.TEST}


@pytest.mark.parametrize("spent", [0, 1e9])
def test_the_last_word_is_never_safe_once_the_way_is_not(spent):
    last = {}
    for now, sent in speak(RESTLESS, 600, is_watched=True, spent=spent):
        for post in sent:
            if post.leaf in (Leaf.VERDICT, Leaf.PULSE):
                said = json.loads(post.payload)
                last[post.leaf] = said["verdict"] if post.leaf is Leaf.VERDICT else said[0]
        assert now.verdict == "safe" or "safe" not in last.values()


@pytest.mark.parametrize(
    ("is_watched", "is_metered", "expected"),
    [(False, True, (12, 4, 1)), (True, True, (240, 4, 1)), (False, False, (12, 240, 30))],
)
def test_what_a_calm_minute_sends(is_watched, is_metered, expected):
    minute = speak(CALM, 60, is_watched=is_watched, is_metered=is_metered)
    leaves = [post.leaf for _, sent in minute for post in sent]
    assert tuple(map(leaves.count, (Leaf.PULSE, Leaf.VERDICT, Leaf.THUMBNAIL))) == expected
