import pytest

from core.camera.shot import Timing
from core.live.lateness import LagMeter, Lateness


def test_lag_is_measured_against_the_streams_best():
    meter = LagMeter()
    lags = [meter.lag_s(stamp, 100 + at) for stamp, at in ((0, 0.2), (1, 1), (2, 3), (4, 4))]
    assert lags == pytest.approx([0, 0, 1, 0], abs=0.01)


@pytest.mark.parametrize(
    ("clock_s", "lag_s"),
    [(None, 5), (1015, 5), (1020, 0), (3, 5)],
    ids=["no clock", "the clock says late", "the clock says on time", "the clock was reset"],
)
def test_a_reconnection_forgives_nothing(clock_s, lag_s):
    lateness = Lateness()
    lateness.lag_s(Timing(arrived_s=0, stamp_s=0, clock_s=clock_s and 1000))
    for second in range(1, 6):
        late = Timing(arrived_s=second + 5, stamp_s=second)
        assert lateness.lag_s(late) == pytest.approx(5, abs=0.1)
    lateness.reconnect()
    now = Timing(arrived_s=20, stamp_s=0, clock_s=clock_s)
    assert lateness.lag_s(now) == pytest.approx(lag_s, abs=0.4)
    assert lateness.lag_s(Timing(arrived_s=21, stamp_s=6)) < 0.4  # It has caught up.


def test_a_connection_that_is_slow_to_answer_is_late():
    lateness = Lateness()
    assert lateness.lag_s(Timing(opening_s=0.1)) == 0
    lateness.reconnect()
    assert lateness.lag_s(Timing(opening_s=5.1)) == pytest.approx(5)


def test_one_long_gap_is_not_a_slow_camera():
    lateness, slow = Lateness(), []
    for gap_s in (0.1, 2, 0.1, 0.1, 1, 1, 0.1, 1):
        lateness.lag_s(Timing(gap_s=gap_s))
        slow.append(lateness.is_too_slow)
    assert slow == [False] * 5 + [True] * 3


def test_timestamps_that_start_anew_are_no_lag():
    lateness = Lateness()
    for arrived_s, stamp_s in enumerate([None, 50, 51, 0, 1]):
        assert lateness.lag_s(Timing(arrived_s=arrived_s, stamp_s=stamp_s)) < 0.1
