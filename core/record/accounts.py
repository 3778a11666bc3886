"""Where the time went: totals for any period, and the timeline's columns."""

import math
import time
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from core.classes import Array
from core.site.journal import DAY_S, DOWN, HOUR_S, Journal
from core.site.states import Use
from core.site.sun import Position, is_sun_up

UNWRITTEN_S = 15  # The last seconds may be on their way to the journal, and are not yet down.
MOST_COLUMNS = 720
# Longer steps are whole days, so that each column holds as much night as the next.
STEPS_S = (1, 2, 5, 10, 20, 30, 60, 120, 300, 900, HOUR_S, 2 * HOUR_S, 3 * HOUR_S)


@dataclass
class Account:
    seconds: Counter[Use] = field(default_factory=Counter)
    unsure: Counter[str] = field(default_factory=Counter)  # The unsure seconds, by reason.
    not_live_s: int = 0  # Of the simulator or a replay. It counts neither for nor against.
    daylight_s: int = 0
    answered_s: int = 0  # Safe or blocked, in daylight.

    @property
    def availability(self) -> float | None:
        """The share of daylight in which it could answer. None without a live camera by day."""
        running_s = self.seconds.total() - self.seconds[Use.DOWN]
        was_only_tried_out = self.not_live_s == running_s > 0
        if was_only_tried_out or not self.daylight_s:
            return None
        return self.answered_s / self.daylight_s


def on_record(journal: Journal) -> tuple[int, int]:
    """From the first second that was recorded until now. Every second between is accounted for."""
    now = int(time.time())
    recorded = np.flatnonzero(journal.seconds(now - UNWRITTEN_S, now + 1))
    end = now - UNWRITTEN_S + int(recorded[-1]) + 1 if len(recorded) else now
    first = journal.first_second()
    return end if first is None else min(first, end), end


def within_record(journal: Journal, start: float, end: float) -> tuple[int, int]:
    first, last = on_record(journal)
    return int(min(max(start, first), last)), int(max(min(end, last), first))


def _by_hour(journal: Journal, start: int, end: int) -> tuple[Array, Array, Array]:
    """Hour, state number and seconds. With those that are `DOWN`, they add up to the period."""
    first_whole, end_whole = math.ceil(start / HOUR_S), end // HOUR_S
    hours, numbers, seconds = journal.totals(first_whole, end_whole)
    whole_hours = np.arange(first_whole, end_whole)
    down_s = HOUR_S - np.bincount(hours - first_whole, seconds, len(whole_hours)).astype(int)
    is_down = down_s > 0
    parts = [
        (hours, numbers, seconds),
        (whole_hours[is_down], np.full(is_down.sum(), DOWN), down_s[is_down]),
    ]
    part_hours = {start // HOUR_S, end // HOUR_S} - set(whole_hours[:1])
    for hour in part_hours:
        edge = journal.seconds(max(start, hour * HOUR_S), min(end, (hour + 1) * HOUR_S))
        # A number is negative where only the day's total is known, and counts all the same.
        found, counts = np.unique(np.abs(edge), return_counts=True)
        parts.append((np.full(len(found), hour), found, counts))
    hours, numbers, seconds = map(np.concatenate, zip(*parts, strict=True))
    return hours, numbers, seconds


@lru_cache(maxsize=10_000)
def _is_daylight(position: Position | None, moment: int) -> bool:
    """Without a position nobody knows, and time that was down counts against the site."""
    return position is None or is_sun_up(position, moment)


def account(
    journal: Journal, start: float, end: float, position: Position | None = None
) -> Account:
    start, end = within_record(journal, start, end)
    hours, numbers, seconds = _by_hour(journal, start, end)
    totals, summed = np.bincount(numbers, seconds).astype(int), Account()
    for number, state in journal.states(np.flatnonzero(totals)).items():
        total_s = int(totals[number])
        summed.seconds[state.use] += total_s
        if state.use is Use.UNSURE:
            summed.unsure[state.words] += total_s
        if not state.live:
            summed.not_live_s += total_s
        elif not state.is_night:
            summed.daylight_s += total_s
            summed.answered_s += total_s if state.use in (Use.SAFE, Use.BLOCKED) else 0
    is_down = numbers == DOWN
    for hour, down_s in zip(hours[is_down].tolist(), seconds[is_down].tolist(), strict=True):
        middle = (max(start, hour * HOUR_S) + min(end, (hour + 1) * HOUR_S)) // 2
        summed.seconds[Use.DOWN] += down_s
        summed.daylight_s += down_s if _is_daylight(position, middle) else 0
    return summed


@dataclass(frozen=True)
class Columns:
    start: int
    step_s: int
    seconds: Array  # A row for each `Use`, in their order, and a column for each step.


def columns(journal: Journal, start: float, end: float) -> Columns:
    """Steps lie on a fixed grid, so that the timeline does not shimmer as it moves."""
    least_s = (end - start) / MOST_COLUMNS
    step_s = next((s for s in STEPS_S if s >= least_s), math.ceil(least_s / DAY_S) * DAY_S)
    on_grid = math.floor(start / step_s) * step_s, math.ceil(end / step_s) * step_s
    start, end = within_record(journal, *on_grid)
    if step_s < HOUR_S:
        numbers = journal.seconds(start, end)
        is_timed = numbers >= 0
        moments, numbers, seconds = np.arange(start, end)[is_timed], numbers[is_timed], None
    else:
        hours, numbers, seconds = _by_hour(journal, start, end)
        moments = hours * HOUR_S
    uses = list(Use)
    row_of = np.full(numbers.max(initial=DOWN) + 1, uses.index(Use.DOWN))
    for number, state in journal.states(np.flatnonzero(np.bincount(numbers))).items():
        row_of[number] = uses.index(state.use)
    first_step = start // step_s
    count = math.ceil(end / step_s) - first_step
    cells = row_of[numbers] * count + moments // step_s - first_step
    summed = np.bincount(cells, seconds, len(uses) * count).astype(int)
    return Columns(first_step * step_s, step_s, summed.reshape(len(uses), count))
