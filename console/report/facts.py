"""What happened in a period, gathered from the journal."""

from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import groupby

from core.record.accounts import Account, account, within_record
from core.record.events import LASTING_S, Event, Kind, outages_and_setups
from core.record.wording import CORRIDOR_NAMES, duration, setup_in_words
from core.site.journal import Journal, local_time, span_of_days
from core.site.states import State
from core.site.sun import Position

MOST_DAY_ROWS = 31  # A longer period has a row for each month.


@dataclass
class Happenings:
    outages: list[Event] = field(default_factory=list)
    changes: list[tuple[float, str]] = field(default_factory=list)
    first_setup: dict[str, str] = field(default_factory=dict)


def accounts_by_row(
    journal: Journal, start: int, end: int, position: Position | None
) -> list[tuple[str, Account]]:
    start, end = within_record(journal, start, end)
    if start >= end:
        return []
    first, last = local_time(start).date(), local_time(end - 1).date()
    days = [first + timedelta(days=n) for n in range((last - first).days + 1)]

    def name(day: date) -> str:
        return f"{day:%a %d %b}" if len(days) <= MOST_DAY_ROWS else f"{day:%b %Y}"

    rows = ((label, list(group)) for label, group in groupby(days, name))
    return [
        (label, account(journal, *span_of_days(group[0], group[-1]), position))
        for label, group in rows
    ]


def happenings(journal: Journal, start: int, end: int) -> Happenings:
    found, previous = Happenings(), None
    for event in outages_and_setups(journal, start, end):
        if event.kind in (Kind.OUTAGE, Kind.DOWN) and event.seconds >= LASTING_S:
            found.outages.append(event)
        if not (state := event.first):
            continue
        if previous is None:
            found.first_setup = setup_in_words(state)
        elif (state.model, state.settings) != (previous.model, previous.settings):
            found.changes.append((event.started, _differences(previous, state)))
        previous = state
    for note in journal.notes("clock", start, end):
        jump_s = float(note.text)
        way = "forward" if jump_s > 0 else "back"
        found.changes.append((note.at, f"The clock was set {way} by {duration(abs(jump_s))}"))
    found.changes.sort()
    return found


def _differences(before: State, after: State) -> str:
    old, new = setup_in_words(before), setup_in_words(after)
    changed = [name for name in old | new if old.get(name) != new.get(name)]
    lines = []
    if old.keys() & CORRIDOR_NAMES and not new.keys() & CORRIDOR_NAMES:
        lines.append("Corridor: off")
        changed = [name for name in changed if name not in CORRIDOR_NAMES]
    for name in changed:
        was = f"{old[name]} → " if name in old else ""
        lines.append(f"{name}: {was}{new.get(name, 'none')}")
    return "; ".join(lines) or "A slight change of the settings"
