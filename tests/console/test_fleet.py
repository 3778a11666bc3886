import json
import time

import pytest
from paho.mqtt.client import MQTTMessage

from console import fleet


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
def test_only_a_fresh_report_counts(monkeypatch, sent_ago_s, retained, change, verdict):
    monkeypatch.setattr(fleet, "now_s", lambda: 0.0)
    report = {"verdict": "safe", "advice": [], "live": True, "frame_age_s": 0, "valid_for_s": 1}
    message, board = MQTTMessage(topic=b"safelaunch/a/verdict"), fleet.Board()
    message.payload = json.dumps(report | change | {"sent_at": time.time() - sent_ago_s}).encode()
    message.retain = retained
    board.hear(message)
    assert board.rows()[0]["verdict"] == verdict
    monkeypatch.setattr(fleet, "now_s", lambda: 1.1)
    assert board.rows()[0]["verdict"] == "unknown"
