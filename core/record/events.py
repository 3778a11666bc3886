"""The journal as a list: safe spells, holds, nights and outages. Flicker is one event."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum, auto
from itertools import islice

import numpy as np

from core.classes import Array
from core.files.spreadsheet import to_csv
from core.reasons import Verdict
from core.record.accounts import within_record
from core.site.journal import DAY_S, Journal, local_time
from core.site.states import State, Use

LASTING_S = 60  # A shorter spell of darkness, or of an outage, is a hold like any other.
CSV_PIECE_ROWS = 100
RUNS_A_TURN = 20


class Kind(StrEnum):
    SAFE = auto()
    HOLD = auto()
    NIGHT = auto()
    OUTAGE = auto()
    DOWN = auto()


@dataclass
class Event:
    started: int
    ended: int
    kind: Kind
    states: dict[State, int]  # The seconds of each, in the order that they came. Empty when down.
    longest_block: tuple[int, int] = (0, 0)  # Its seconds, and its middle.

    @property
    def seconds(self) -> int:
        return self.ended - self.started

    @property
    def first(self) -> State | None:
        return next(iter(self.states), None)

    @property
    def use(self) -> Use:
        """Blocked if it ever was, and otherwise what it mostly was."""
        if any(state.use is Use.BLOCKED for state in self.states):
            return Use.BLOCKED
        return max(self.states, key=self.states.__getitem__).use if self.states else Use.DOWN

    @property
    def causes(self) -> list[tuple[str, int]]:
        """Words and seconds, the longest first."""
        seconds: Counter[str] = Counter()
        for state, count in self.states.items():
            seconds[state.words] += count
        return seconds.most_common()

    @property
    def telling_second(self) -> int:
        """The one whose picture best shows what happened."""
        _, middle_of_block = self.longest_block
        return middle_of_block or (self.started + self.ended - 1) // 2

    def goes_on_as(self, later: Event) -> bool:
        is_next = (self.kind, self.ended) == (later.kind, later.started)
        return is_next and _setup_of(self.first) == _setup_of(later.first)


def _setup_of(state: State | None) -> object:
    return state and (state.live, state.model, state.settings)


def events(journal: Journal, start: float, end: float) -> Iterator[Event]:
    """The oldest first. Those that reach past the period are cut at its ends."""
    spells = _joined(_runs(journal, *within_record(journal, start, end)))
    return _joined(map(_brief_as_hold, spells))


def outages_and_setups(journal: Journal, start: float, end: float) -> Iterator[Event]:
    """As `events`, but each stretch of one set-up without an outage is a single event, of which
    only the times and the set-up mean anything. That is many times as fast."""
    return _joined(_runs(journal, *within_record(journal, start, end), is_coarse=True))


def _coarsened(numbers: Array, states: dict[int, State]) -> Array:
    """One state stands for all of its set-up that are no outage."""
    stand_in, firsts = np.arange(numbers.max() + 1), dict[object, int]()
    for number, state in states.items():
        if not state.is_outage:
            stand_in[number] = firsts.setdefault(_setup_of(state), number)
    return np.asarray(stand_in[numbers])


def _runs(journal: Journal, start: int, end: int, *, is_coarse: bool = False) -> Iterator[Event]:
    """An event for each run of seconds that have the same state."""
    for day_start in range(start, end, DAY_S):
        numbers = journal.seconds(day_start, min(day_start + DAY_S, end))
        # Of a day that is known only by its totals, not even the gaps have a time.
        skipped = int(np.flatnonzero(numbers < 0).max(initial=-1)) + 1
        first, numbers = day_start + skipped, numbers[skipped:]
        states = journal.states(np.flatnonzero(np.bincount(numbers)))
        if is_coarse and states:
            numbers = _coarsened(numbers, states)
        edges = np.flatnonzero(np.diff(numbers, prepend=-1, append=-1))
        run_numbers = numbers[edges[:-1]].tolist()
        kinds = {number: _kind_of(state) for number, state in states.items()}
        times = (edges + first).tolist()
        for run, number in enumerate(run_numbers):
            if run % RUNS_A_TURN == 0:
                # Hands over Python's lock, which the live check would wait 5 ms for at each step.
                time.sleep(0)
            started, ended = times[run], times[run + 1]
            if state := states.get(number):
                seconds, is_blocked = ended - started, state.use is Use.BLOCKED
                block = (seconds, started + seconds // 2) if is_blocked else (0, 0)
                yield Event(started, ended, kinds[number], {state: seconds}, block)
            else:
                yield Event(started, ended, Kind.DOWN, {})


def _kind_of(state: State) -> Kind:
    if state.is_outage:
        return Kind.OUTAGE
    return {Use.SAFE: Kind.SAFE, Use.NIGHT: Kind.NIGHT}.get(state.use, Kind.HOLD)


def _brief_as_hold(event: Event) -> Event:
    if event.kind in (Kind.NIGHT, Kind.OUTAGE) and event.seconds < LASTING_S:
        event.kind = Kind.HOLD
    return event


def _joined(parts: Iterable[Event]) -> Iterator[Event]:
    current = None
    for part in parts:
        if current and current.goes_on_as(part):
            current.ended = part.ended
            current.longest_block = max(current.longest_block, part.longest_block)
            for state, seconds in part.states.items():
                current.states[state] = current.states.get(state, 0) + seconds
            continue
        if current:
            yield current
        current = part
    if current:
        yield current


def events_csv(listed: Iterable[Event]) -> Iterator[bytes]:
    """In pieces: a year of it can be a hundred megabytes."""
    header = ("started", "ended", "seconds", "verdict", "reasons", "live", "model", "settings")
    heading, rows = to_csv(header, []), map(_csv_row, listed)
    yield heading
    while some := list(islice(rows, CSV_PIECE_ROWS)):
        yield to_csv(header, some).removeprefix(heading)


def _csv_row(event: Event) -> tuple[object, ...]:
    times = [local_time(t).isoformat(timespec="seconds") for t in (event.started, event.ended)]
    if not (first := event.first):
        return *times, event.seconds, "down", "", "", "", ""
    verdict = Verdict.UNSAFE if event.use is Use.BLOCKED else first.verdict
    reasons = " ".join(dict.fromkeys(r for state in event.states for r in state.reasons))
    # A spreadsheet would read a bare version such as 1e10 as a number.
    setup = first.live, f"model {first.model}", first.settings
    return *times, event.seconds, verdict, reasons, *setup
