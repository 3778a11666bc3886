"""One step of the live check: a frame's result, plus what the frames before it add."""

from dataclasses import dataclass

from core.live.clear_spell import Observation
from core.live.freeze import FlickerWatch, FreezeWatch
from core.live.tracking import Forecast, Tracker
from core.reasons import Reason
from core.result import CheckResult
from core.view.aim import Aim

SIZE_NOTICE_S = 1.0


@dataclass(frozen=True)
class Step:
    observation: Observation
    forecast: Forecast


class Watch:
    def __init__(self, aim: Aim | None = None) -> None:
        self._aim = aim
        self._freeze, self._flicker, self._tracker = FreezeWatch(), FlickerWatch(), Tracker()
        self._size_wh: tuple[int, int] | None = None
        self._resized_s = float("-inf")

    def step(
        self, result: CheckResult, arrived_s: float, *, size_wh: tuple[int, int] | None = None
    ) -> Step:
        """`size_wh` is the camera's own, where the checked frame was shrunk on the way."""
        size_wh = size_wh or result.size_wh
        if self._size_wh not in (None, size_wh):
            self._resized_s = arrived_s
        self._size_wh = size_wh
        forecast = self._tracker.forecast(result, arrived_s)
        is_flicker = self._flicker.is_flicker(result)
        is_seen = result.is_seen_clearly
        faults = {
            Reason.FROZEN: self._freeze.is_frozen(result, arrived_s) and is_seen,
            Reason.SIZE_CHANGED: arrived_s - self._resized_s < SIZE_NOTICE_S,
            Reason.CAMERA_MOVED: is_seen
            and self._aim is not None
            and self._aim.differs_from(Aim.of(result.evidence)),
        }
        # An old picture, or one of somewhere else, says nothing about the way.
        if broken := tuple(reason for reason, applies in faults.items() if applies):
            return Step(Observation(arrived_s, broken), Forecast())
        ahead = (Reason.APPROACHING,) if forecast.arrivals else ()
        reasons = (*result.reasons, *ahead)
        return Step(Observation(arrived_s, reasons, is_flicker and not ahead), forecast)
