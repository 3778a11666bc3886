import json
import time
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from paho.mqtt.client import MQTTMessage

from console.fleet import board as board_module
from console.fleet import cards
from console.fleet.board import Board
from console.fleet.topics import GONE, Leaf


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(s=0.0)
    for module in (board_module, cards):
        monkeypatch.setattr(module, "now_s", lambda: clock.s)
    monkeypatch.setattr(time, "time", lambda: 1000 + clock.s)
    return clock


@pytest.fixture
def board(clock):
    board = Board()
    clock.s += 10
    return board


def tell(board, leaf, payload, *, retained=False, sender=None):
    message = MQTTMessage(topic=f"safelaunch/a/{leaf}".encode())
    message.payload = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
    message.retain = retained
    message.properties = SimpleNamespace(UserProperty=[("console", sender)] if sender else [])
    board.hear(message)
    return next(iter(board.rows()), None)


def pulse(verdict="safe", *, next_in_s=0.25, console="one"):
    return [verdict, [], True, time.time(), 0.9, next_in_s, console]


@pytest.mark.parametrize(
    ("sent_ago_s", "retained", "change", "verdict"),
    [
        (0, False, {}, "safe"),
        (3, False, {}, "unknown"),
        (-3, False, {}, "unknown"),
        (0, True, {}, "unknown"),
        (3, False, {"valid_for_s": 999}, "unknown"),
        (0, False, {"verdict": "fine"}, "unknown"),
    ],
    ids=["fresh", "held up", "from the future", "retained", "claims a long life", "garbled"],
)
def test_only_a_fresh_report_counts(board, clock, sent_ago_s, retained, change, verdict):
    report = {
        "verdict": "safe",
        "live": True,
        "valid_for_s": 1,
        "sent_at": time.time() - sent_ago_s,
    }
    assert tell(board, "verdict", report | change, retained=retained)["verdict"] == verdict
    clock.s += 1.1
    assert board.rows()[0]["verdict"] == "unknown"


@pytest.mark.parametrize(
    ("verdict", "next_in_s", "shown", "gone_after_s"),
    [("safe", 0.25, "safe", 0.91), ("safe", 5, "was_clear", 6), ("unsafe", 999, "unsafe", 6)],
)
def test_only_a_fast_pulse_shows_safe(board, clock, verdict, next_in_s, shown, gone_after_s):
    assert tell(board, "pulse", pulse(verdict, next_in_s=next_in_s))["verdict"] == shown
    clock.s += gone_after_s
    assert board.rows()[0]["verdict"] == "unknown"


def test_two_consoles_with_one_name_are_unknown_until_one_has_left(board, clock):
    board.begin_listening()
    assert tell(board, "pulse", pulse())["verdict"] == "was_clear"  # The other may be yet to speak.
    for _ in range(3):
        tell(board, "pulse", pulse("unsafe", next_in_s=5, console="two"))
        clock.s += 5
        row = tell(board, "pulse", pulse())
        assert row["verdict"] == "unknown"
        assert "Two consoles use this name" in row["advice"]
    tell(board, "verdict", GONE, sender="two")
    assert tell(board, "pulse", pulse())["verdict"] == "safe"


def test_a_retired_site_is_not_listed_by_its_retained_health(board):
    health = {"version": "0.2.0", "disk_free_mb": 5, "availability": 0.5}
    assert tell(board, "health", health, retained=True) is None
    assert tell(board, "status", b"registered", retained=True)["upkeep"] == health
    assert tell(board, "status", b"") is None


JSON = st.recursive(
    st.none() | st.floats() | st.sampled_from(["safe", "", True]),
    lambda inner: st.lists(inner, max_size=7),
)


@given(st.sampled_from(list(Leaf)), st.binary() | JSON)
def test_nonsense_is_never_more_than_unknown(leaf, payload):
    row = tell(Board(), leaf, payload)
    assert row is None or row["verdict"] == "unknown"
