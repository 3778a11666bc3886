"""Recorded footage through the live logic, on the footage's own clock."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from core.checker import LaunchChecker
from core.classes import Rgb
from core.live.clear_spell import LIFETIME_S, Monitor
from core.live.over_time import SecondOpinion, Watch
from core.live.view_guard import ViewGuard
from core.reasons import Reason
from core.result import CheckResult
from core.site.settings import Settings


@dataclass(frozen=True)
class Moment:
    frame: int
    time_s: float
    result: CheckResult  # With the reasons that the console would have shown.


def replay(
    checker: LaunchChecker,
    settings: Settings,
    frames: Iterable[tuple[float, Rgb]],
    *,
    most_fps: float = math.inf,
    second_opinion: SecondOpinion | None = None,
) -> Iterator[Moment]:
    """With `most_fps`, frames are passed over as a slower computer would."""
    watch = Watch(second_opinion if settings.second_opinion else None)
    guard = ViewGuard(settings.survey)
    monitor, due_s = Monitor(settings.clear_spell_s), -math.inf
    for number, (time_s, rgb) in enumerate(frames):
        if time_s < due_s - 1e-3:
            continue
        is_on_time = time_s - due_s < 1 / most_fps
        due_s = (due_s if is_on_time else time_s) + 1 / most_fps
        seen = checker.inspect(rgb, settings, guard.survey)
        guard.offer(seen, time_s)
        step = watch.step(seen, time_s)
        result = step.result
        monitor.observe(time_s, result.reasons, has_seen_motion=step.has_seen_motion)
        yield Moment(number, time_s, replace(result, reasons=list(monitor.reasons(time_s))))


class Tally:
    """How much of the time was safe, and how much had each reason."""

    def __init__(self) -> None:
        self._frames = 0
        self._last: tuple[float, list[Reason]] | None = None
        self._gap_s = self._total_s = self._safe_s = 0.0
        self._reasons_s: defaultdict[Reason, float] = defaultdict(float)

    def add(self, time_s: float, reasons: list[Reason]) -> None:
        if self._last:
            self._gap_s = max(0.0, time_s - self._last[0])
            self._count(self._last[1], self._gap_s)
        self._frames, self._last = self._frames + 1, (time_s, reasons)

    def _count(self, reasons: list[Reason], seconds: float) -> None:
        fresh_s = min(seconds, LIFETIME_S)
        self._total_s += seconds
        self._safe_s += 0 if reasons else fresh_s
        for reason in reasons:
            self._reasons_s[reason] += fresh_s
        if seconds > fresh_s:
            self._reasons_s[Reason.STALE] += seconds - fresh_s

    def finish(self) -> dict[str, Any]:
        """The last frame is taken to last as long as the one before it."""
        if self._last:
            self._count(self._last[1], self._gap_s or LIFETIME_S)
            self._last = None
        total_s = self._total_s or 1
        longest_first = sorted(self._reasons_s.items(), key=lambda item: -item[1])
        return {
            "frames": self._frames,
            "seconds": round(self._total_s, 3),
            "safe_share": round(self._safe_s / total_s, 4),
            "reasons": {reason: round(seconds / total_s, 4) for reason, seconds in longest_first},
        }
