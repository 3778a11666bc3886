"""What the History page shows, as JSON: a stretch of time, one day's events, and one moment."""

from datetime import date
from typing import Any

from core.errors import InputError
from core.record.accounts import account, columns, on_record
from core.record.events import Event, Kind, events
from core.record.launches import Launches, time_of
from core.record.pictures import Still
from core.record.shelf import Shelf
from core.record.wording import setup_in_words
from core.site.home import Home
from core.site.journal import DAY_S, Journal, local_time, span_of_days
from core.site.states import Use
from core.site.sun import Position

MOST_LISTED_LAUNCHES = 2000  # Of one day.
HALF_HOUR_S = 1800  # Clocks are changed on the hour or the half hour.
OFFSET_LOOKUPS = 400  # About this many in a long view.


def view(home: Home, start: int, end: int, position: Position | None) -> dict[str, Any]:
    if end <= start:
        raise InputError("the view must end after it starts")
    journal = Journal(home.journal)
    bars, summed = columns(journal, start, end), account(journal, start, end, position)
    first, now = on_record(journal)
    launched = [time_of(each) for each in Launches(home).ids(start, end)]
    one_launch_a_column = {int(at // bars.step_s): at for at in launched}
    return {
        "first": first,
        "now": now,
        "utc_offsets": _utc_offsets(max(0, start - DAY_S), end + DAY_S),
        "pictures_from": Shelf(home.pictures).earliest(),
        "columns": {
            "start": bars.start,
            "step_s": bars.step_s,
            "seconds": dict(zip(Use, bars.seconds.tolist(), strict=True)),
        },
        "seconds": summed.seconds,
        "unsure": summed.unsure.most_common(),
        "not_live_s": summed.not_live_s,
        "availability": summed.availability,
        "launch_count": len(launched),
        "launches": list(one_launch_a_column.values()),
        "sent": [note.at for note in journal.notes("sent", start, end)],
    }


def _utc_offsets(start: int, end: int) -> list[tuple[int, float]]:
    """Each change of the site's offset from UTC: a viewer may be in another time zone."""

    def offset_s(moment: int) -> float:
        offset = local_time(moment).utcoffset()
        return offset.total_seconds() if offset else 0

    half_hours_a_step = max(1, (end - start) // HALF_HOUR_S // OFFSET_LOOKUPS)
    step_s = half_hours_a_step * HALF_HOUR_S
    changes: list[tuple[int, float]] = []
    for moment in range(start // step_s * step_s, end + 1, step_s):
        if not changes or changes[-1][1] != offset_s(moment):
            changes.append((moment, offset_s(moment)))
    return changes


def day(home: Home, which: date) -> list[dict[str, Any]]:
    """Its launches, and all events but the safe spells between them. The oldest first."""
    span, store = span_of_days(which, which), Launches(home)
    listed = [_event(e) for e in events(Journal(home.journal), *span) if e.kind is not Kind.SAFE]
    for launch in map(store.listed, store.ids(*span)[:MOST_LISTED_LAUNCHES]):
        at = int(time_of(launch["id"]))
        said = {key: launch.get(key) for key in ("id", "pilot", "override", "clear_to_launch")}
        listed.append({"started": at, "ended": at + 1, "at": at, "use": "launch", **said})
    return sorted(listed, key=lambda each: each["started"])


def _event(event: Event) -> dict[str, Any]:
    return {
        "started": event.started,
        "ended": event.ended,
        "at": event.telling_second,
        "use": event.use,
        "causes": event.causes,
    }


def moment(home: Home, second: int, still: Still | None) -> dict[str, Any]:
    journal = Journal(home.journal)
    facts: dict[str, Any] = {"at": second, "use": Use.DOWN, "reasons": [], "picture": None}
    if state := journal.state_at(second):
        facts |= {
            "use": state.use,
            "reasons": [reason.words for reason in state.reasons],
            "live": state.live,
            "setup": setup_in_words(state),
        }
    if still:
        is_sent = bool(journal.notes("sent", still.at, still.at))
        facts["picture"] = {"at": still.at, "marks": still.marks, "is_sent": is_sent}
    return facts
