"""A journal of format 1, which had a row for each period of one verdict, and daily totals.

Periods and totals are turned into seconds once. Snapshots stay where they are until the cap needs
their room, and with them the periods, which say when each was taken.
"""

import math
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from functools import cache

import numpy as np

from core.classes import Array
from core.reasons import Reason, Verdict
from core.site.states import State

_PERIODS = """
SELECT started, ended, verdict, reasons, live, model, settings
FROM periods JOIN setups ON setups.id = setup
WHERE started >= :start - :longest_s AND started < :end AND ended >= :start
ORDER BY verdict = 'unsafe', verdict = 'unsure', periods.id
"""


def _has_table(db: sqlite3.Connection, name: str) -> bool:
    return bool(db.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [name]).fetchall())


def begin_conversion(db: sqlite3.Connection) -> bool:
    """Whether it is still to be done. If so, no other program can write until it is."""
    if not _has_table(db, "days"):
        return False
    db.execute("BEGIN IMMEDIATE")
    return _has_table(db, "days")


def converted(
    db: sqlite3.Connection, number_of: Callable[[State], int]
) -> Iterator[tuple[int, Array]]:
    """For each day, its first second and the state numbers of all."""

    @cache
    def number(verdict: str, reasons: str, live: int, model: str, settings: str) -> int:
        known = tuple(map(Reason, reasons.split()))
        return number_of(
            State(
                verdict=Verdict(verdict),
                reasons=known,
                is_night=Reason.TOO_DARK in known,
                live=bool(live),
                model=model,
                settings=settings,
            )
        )

    (longest_s,) = db.execute("SELECT coalesce(max(ended - started), 0) FROM periods").fetchone()
    # Totals and periods also differ if the time zone has changed, and then nothing is missing.
    has_lost_periods = not db.execute("SELECT 1 FROM periods WHERE id = 1").fetchall()
    days = "SELECT day FROM days UNION SELECT date(started, 'unixepoch', 'localtime') FROM periods"
    for (day,) in db.execute(days).fetchall():
        midnight = datetime.fromisoformat(day)
        start, end = (int((midnight + timedelta(days=n)).timestamp()) for n in (0, 1))
        numbers = np.zeros(end - start, np.int32)
        totals = db.execute("SELECT verdict, live, seconds FROM days WHERE day = ?", [day])
        untimed_s: Counter[tuple[str, int]] = Counter({(v, live): s for v, live, s in totals})
        # Holds come last, and keep at least a second: the gravest verdict of a second counts.
        for period in db.execute(_PERIODS, {"start": start, "end": end, "longest_s": longest_s}):
            first, last = round(period["started"]), round(period["ended"])
            if first == last and period["verdict"] != Verdict.SAFE:
                first, last = math.floor(period["started"]), math.floor(period["started"]) + 1
            numbers[max(0, first - start) : max(0, last - start)] = number(*period[2:])
            today_s = min(period["ended"], end) - max(period["started"], start)
            untimed_s[period["verdict"], period["live"]] -= today_s
        lost = {
            -number(verdict, "", live, "", "{}"): round(seconds)
            for (verdict, live), seconds in untimed_s.items()
            if seconds >= 1 and has_lost_periods
        }
        _spread(lost, numbers)
        yield start, numbers
    db.execute("DROP TABLE days")


def _spread(seconds_of: dict[int, int], numbers: Array) -> None:
    """In place: time whose periods the cap had dropped, evenly over the day's free hours."""
    free = np.flatnonzero(numbers == 0)
    free = free[np.argsort(free % 3600, kind="stable")]
    lost = np.repeat(list(seconds_of), list(seconds_of.values()))[: len(free)]
    numbers[free[: len(lost)]] = lost


def snapshot_at(db: sqlite3.Connection, second: int) -> tuple[float, bytes, bytes] | None:
    """Of the period that the second counts as: when it began, its frame, and its overlay."""
    query = """
        SELECT started, frame, overlay FROM snapshots JOIN (
            SELECT * FROM periods WHERE started < :second + 1 ORDER BY started DESC LIMIT 20
        ) ON id = period WHERE ended > :second OR started >= :second
        ORDER BY verdict = 'unsafe' DESC, verdict = 'unsure' DESC, started DESC"""
    row = _has_table(db, "snapshots") and db.execute(query, {"second": second}).fetchone()
    return (row[0], row[1], row[2]) if row else None


def snapshot_bytes(db: sqlite3.Connection) -> int:
    size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    return int(db.execute(size).fetchone()[0]) if _has_table(db, "snapshots") else 0


def drop_oldest_snapshots(db: sqlite3.Connection) -> None:
    oldest = "SELECT period FROM snapshots ORDER BY period LIMIT 4"
    if not db.execute(f"DELETE FROM snapshots WHERE period IN ({oldest})").rowcount:
        db.execute("DROP TABLE snapshots")
        db.execute("DROP TABLE periods")
