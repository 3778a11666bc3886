"""How late and how slow a camera's frames are. What is known of that outlasts a reconnection."""

import math
from collections import deque

from core.camera.shot import Timing

CLOCK_DRIFT = 0.001  # A camera's clock may run this much slower than ours without being late.
MAX_LAG_S = 0.5
CLOCK_STEP_S = 60.0  # A camera whose clock has jumped this far has been set, or has started anew.
CLOCK_DOUBT_S = 0.3
# When a stalled connection ends, the decoder lets go of its last frame or two, which are late.
LEAST_LATE_FRAMES = 4
SLOW_GAP_S = 0.8  # With frames this far apart, a verdict expires before the next one comes.
BUSY_DECODING = 0.7  # A late stream that keeps the decoder this busy is not waiting on the network.


def why_late(timing: Timing, late_s: float) -> str:
    """For the operator, who must know what to mend."""
    if timing.decoding_share < BUSY_DECODING:
        return f"{late_s:.1f} s behind. Look at the network."
    return (
        f"{late_s:.1f} s behind. This computer decodes the stream too slowly: if it does not catch "
        "up, lower the camera's frame rate or use its MJPEG stream."
    )


class LagMeter:
    """How much later than at its best a stream's frames arrive, going by their timestamps."""

    def __init__(self) -> None:
        self._best_s = math.inf
        self._previous_s = 0.0

    def lag_s(self, stamp_s: float, arrived_s: float) -> float:
        offset_s = arrived_s - stamp_s
        self._best_s = min(offset_s, self._best_s + (arrived_s - self._previous_s) * CLOCK_DRIFT)
        self._previous_s = arrived_s
        return offset_s - self._best_s

    def start_at(self, lag_s: float, stamp_s: float, arrived_s: float) -> None:
        self._best_s, self._previous_s = arrived_s - stamp_s - lag_s, arrived_s


class Lateness:
    """For one camera, over all its connections."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self._by_stamps, self._by_clock = LagMeter(), LagMeter()
        self._has_clock = False
        self._is_new_connection = True
        self._stamps_lag_s = 0.0
        self._late_frames = 0
        self._is_lag_carried = False
        self._last_stamp_s = math.inf
        self._quickest_opening_s = math.inf
        self._slow_opening_s = 0.0
        self._gaps_s: deque[float] = deque(maxlen=3)

    def reconnect(self) -> None:
        self._is_new_connection = True
        self._gaps_s.clear()

    @property
    def is_too_slow(self) -> bool:
        return len(self._gaps_s) >= 2 and sorted(self._gaps_s)[-2] >= SLOW_GAP_S

    @property
    def may_mend_by_reconnecting(self) -> bool:
        """Not while the timestamps show a lag: only they can show that it has caught up."""
        return self._stamps_lag_s <= MAX_LAG_S

    def lag_s(self, timing: Timing) -> float:
        if timing.gap_s is not None:
            self._gaps_s.append(timing.gap_s)
        clock_lag_s = self._clock_lag_s(timing)
        if self._is_new_connection:
            self._begin(timing)
        if timing.stamp_s is not None:
            self._follow_stamps(timing.stamp_s, timing.arrived_s, clock_lag_s)
        return max(self._stamps_lag_s, clock_lag_s or 0, timing.backlog_s, self._slow_opening_s)

    def _follow_stamps(self, stamp_s: float, arrived_s: float, clock_lag_s: float | None) -> None:
        # The camera's clock may come only after some seconds. It then settles what was carried.
        if self._is_lag_carried and clock_lag_s is not None:
            self._is_lag_carried = False
            self._by_stamps.start_at(clock_lag_s, stamp_s, arrived_s)
        elif stamp_s < self._last_stamp_s - MAX_LAG_S:  # They have started anew.
            self._by_stamps.start_at(self._stamps_lag_s, stamp_s, arrived_s)
        self._last_stamp_s = stamp_s
        self._stamps_lag_s = self._by_stamps.lag_s(stamp_s, arrived_s)
        self._late_frames = self._late_frames + 1 if self._stamps_lag_s > MAX_LAG_S else 0

    def _clock_lag_s(self, timing: Timing) -> float | None:
        """None until there is an earlier reading of the camera's clock to go by."""
        if timing.clock_s is None:
            return None
        lag_s = self._by_clock.lag_s(timing.clock_s, timing.arrived_s)
        if not self._has_clock or lag_s > CLOCK_STEP_S:
            self._has_clock = True
            self._by_clock.start_at(self._stamps_lag_s, timing.clock_s, timing.arrived_s)
            return None
        return max(0.0, lag_s - CLOCK_DOUBT_S)

    def _begin(self, timing: Timing) -> None:
        """A new connection has new timestamps. It is as late as the last, until shown otherwise."""
        self._is_new_connection = False
        self._is_lag_carried = self._late_frames >= LEAST_LATE_FRAMES
        self._stamps_lag_s = self._stamps_lag_s if self._is_lag_carried else 0.0
        self._last_stamp_s = math.inf
        # A link that holds everything back also holds back the answer to our request.
        self._quickest_opening_s = min(self._quickest_opening_s, timing.opening_s)
        slower_s = timing.opening_s - self._quickest_opening_s
        self._slow_opening_s = slower_s if slower_s > 3 * MAX_LAG_S else 0.0
