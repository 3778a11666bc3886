"""One step of the live check: what a frame shows, and what the frames before it add."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from core.inspection import Inspection
from core.judging import judge
from core.live.freeze import FreezeWatch
from core.live.look_ahead import Forecast, forecast
from core.live.tracking import Tracker
from core.reasons import Reason
from core.result import CheckResult

SIZE_NOTICE_S = 1.0
SecondOpinion = Callable[[Inspection], bool]


@dataclass(frozen=True)
class Step:
    result: CheckResult
    forecast: Forecast
    has_seen_motion: bool = False


class Watch:
    """The console, `replay`, `check` on a video and rehearsal all go through here."""

    def __init__(
        self, second_opinion: SecondOpinion | None = None, freeze: FreezeWatch | None = None
    ) -> None:
        """What `freeze` knows of a camera holds under other settings too."""
        self._second_opinion = second_opinion
        self._freeze, self._tracker = freeze or FreezeWatch(), Tracker()
        self._size_wh: tuple[int, int] | None = None
        self._resized_s = -math.inf

    def step(
        self, seen: Inspection, time_s: float, *, size_wh: tuple[int, int] | None = None
    ) -> Step:
        """`size_wh` is the camera's own, where the checked frame was shrunk on the way."""
        things = self._tracker.step(seen.things, time_s, seen.geometry)
        ahead = self._look_ahead(seen, time_s)
        self._freeze.see(seen, time_s)
        tests = {
            Reason.APPROACHING: bool(ahead.arrivals),
            Reason.FROZEN: self._freeze.is_frozen and seen.shows_the_view,
            Reason.SIZE_CHANGED: self._has_changed_size(size_wh or seen.size_wh, time_s),
        }
        also = [reason for reason, applies in tests.items() if applies]
        result = judge(seen, things=things, also=also)
        if not result.reasons and self._second_opinion and self._second_opinion(seen):
            result = judge(seen, things=things, also=[Reason.DEPTH_OBJECTS])
        return replace(_with_forecast(result, ahead), has_seen_motion=self._freeze.has_seen_motion)

    def step_alone(self, seen: Inspection, time_s: float) -> Step:
        """Each frame is judged as a photo would be, and earlier ones add only what approaches."""
        self._tracker.step(seen.things, time_s, seen.geometry)
        ahead = self._look_ahead(seen, time_s)
        return _with_forecast(
            judge(seen, also=[Reason.APPROACHING] if ahead.arrivals else []), ahead
        )

    def _look_ahead(self, seen: Inspection, time_s: float) -> Forecast:
        if seen.geometry is None:
            return Forecast()
        in_the_way = [thing.obstacle for thing in seen.things if thing.obstacle.blocking]
        return forecast(self._tracker.motions(time_s), in_the_way, seen.geometry, time_s)

    def _has_changed_size(self, size_wh: tuple[int, int], time_s: float) -> bool:
        if self._size_wh not in (None, size_wh):
            self._resized_s = time_s
        self._size_wh = size_wh
        return time_s - self._resized_s < SIZE_NOTICE_S


def _with_forecast(result: CheckResult, ahead: Forecast) -> Step:
    approaching = tuple(arrival.obstacle for arrival in ahead.arrivals)
    headings = ahead.applied_to(result.headings)
    return Step(replace(result, headings=headings, approaching=approaching), ahead)
