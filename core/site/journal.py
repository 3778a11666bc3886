"""The state of every second, kept for good.

An hour is one row: 3,600 state numbers, compressed, and their totals. So a scene that never
settles costs hardly more than a calm one, and no second can be counted twice.
"""

import json
import math
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from pathlib import Path

import numpy as np

from core.classes import Array
from core.errors import InputError
from core.files.database import Database
from core.reasons import Reason, Verdict
from core.site import first_journal
from core.site.states import State

JOURNAL_FORMAT = 2
HOUR_S, DAY_S = 3600, 86400
EARLIEST_DAY, LATEST_DAY = date(1971, 1, 1), date(2190, 1, 1)
DOWN = 0  # The state number of a second that has no record.
_NUMBER = np.dtype("<i4")
_SCHEMA = """
CREATE TABLE IF NOT EXISTS setups (id INTEGER PRIMARY KEY, settings TEXT UNIQUE NOT NULL);
CREATE TABLE states (
    id INTEGER PRIMARY KEY, verdict TEXT NOT NULL, reasons TEXT NOT NULL, night INTEGER NOT NULL,
    live INTEGER NOT NULL, model TEXT NOT NULL, setup INTEGER NOT NULL REFERENCES setups,
    UNIQUE (verdict, reasons, night, live, model, setup));
CREATE TABLE hours (hour INTEGER PRIMARY KEY, totals BLOB NOT NULL, seconds BLOB NOT NULL);
CREATE TABLE notes (at REAL, kind TEXT, text TEXT NOT NULL, PRIMARY KEY (kind, at))
"""


@dataclass(frozen=True)
class Note:
    at: float
    kind: str  # "sent", with the picture's SHA-256, or "clock", with the seconds that it jumped.
    text: str


def local_time(timestamp: float) -> datetime:
    return datetime.fromtimestamp(timestamp).astimezone()


def span_of_days(first: date, last: date) -> tuple[int, int]:
    """In Unix seconds, from the first day's local midnight to the end of the last."""
    if first > last:
        raise InputError(f"the period ends on {last}, before it begins on {first}")
    first, last = (min(max(day, EARLIEST_DAY), LATEST_DAY) for day in (first, last))
    start, end = (datetime.combine(day, time()) for day in (first, last + timedelta(days=1)))
    return int(start.timestamp()), int(end.timestamp())


def days_or_last_month(first: date | None, last: date | None) -> tuple[date, date]:
    last = last or date.today()
    return first or max(last, EARLIEST_DAY) - timedelta(days=29), last


class Journal:
    """A negative state number is from a daily total of format 1: its time of day is not known."""

    def __init__(self, path: Path) -> None:
        self.database = Database(
            path, schema=_SCHEMA, version=JOURNAL_FORMAT, upgrades={2: _SCHEMA}
        )
        with self.database.open() as db:
            if first_journal.begin_conversion(db):
                for start, numbers in first_journal.converted(db, lambda s: _number_of(db, s)):
                    _put(db, start, numbers)

    @contextmanager
    def kept_open(self) -> Iterator[None]:
        """Whenever its last connection closes, SQLite writes several times as much."""
        with self.database.open() as db:
            db.execute("PRAGMA user_version").fetchall()
            yield

    def write(self, seconds: Mapping[int, State]) -> None:
        """By Unix second. After the clock was set back, the new record replaces the old."""
        with self.database.open() as db:
            # A kill loses nothing, and a power cut the last half minute, which then counts as down.
            db.execute("PRAGMA synchronous = NORMAL")
            numbers = {state: _number_of(db, state) for state in set(seconds.values())}
            hours: dict[int, Array] = {}
            for second, state in seconds.items():
                hour, place = divmod(second, HOUR_S)
                if hour not in hours:
                    hours[hour] = np.zeros(HOUR_S, _NUMBER)
                hours[hour][place] = numbers[state]
            for hour, row in hours.items():
                _put(db, hour * HOUR_S, row)

    def write_run(self, start: int, states: list[State | None], picks: Array) -> None:
        """Many seconds at once: from `start` on, each of `picks` names one of `states`."""
        with self.database.open() as db:
            numbers = np.array([_number_of(db, state) if state else DOWN for state in states])
            _put(db, start, numbers[picks])

    def first_second(self) -> int | None:
        with self.database.open() as db:
            row = db.execute("SELECT hour, seconds FROM hours ORDER BY hour LIMIT 1").fetchone()
        if row is None:
            return None
        return int(row["hour"] * HOUR_S + np.flatnonzero(_unpacked(row["seconds"]))[0])

    def seconds(self, start: int, end: int) -> Array:
        """The state number of each."""
        with self.database.open() as db:
            return _get(db, start, end)

    def totals(self, first_hour: int, end_hour: int) -> tuple[Array, Array, Array]:
        """Hour, state number and seconds, for each state that those hours have on record."""
        query = "SELECT hour, totals FROM hours WHERE hour >= ? AND hour < ?"
        with self.database.open() as db:
            rows = db.execute(query, [first_hour, end_hour]).fetchall()
        pairs = np.frombuffer(b"".join(row[1] for row in rows), _NUMBER).reshape(-1, 2)
        counts = [len(row[1]) // (2 * _NUMBER.itemsize) for row in rows]
        hours = np.repeat(np.array([row[0] for row in rows], int), counts)
        return hours, pairs[:, 0], pairs[:, 1]

    def states(self, numbers: Iterable[int]) -> dict[int, State]:
        query = """
            SELECT states.*, settings FROM states JOIN setups ON setups.id = setup
            WHERE states.id IN (SELECT value FROM json_each(?))"""
        with self.database.open() as db:
            rows = db.execute(query, [json.dumps([int(number) for number in numbers])])
            return {row["id"]: _state_in(row) for row in rows}

    def state_at(self, second: int) -> State | None:
        (number,) = self.seconds(second, second + 1)
        return self.states([number]).get(number)

    def add_note(self, note: Note) -> None:
        with self.database.open() as db:
            db.execute("INSERT OR REPLACE INTO notes VALUES (:at, :kind, :text)", vars(note))

    def notes(self, kind: str, start: float, end: float) -> list[Note]:
        query = "SELECT * FROM notes WHERE kind = ? AND at BETWEEN ? AND ? ORDER BY at"
        with self.database.open() as db:
            return [Note(*row) for row in db.execute(query, [kind, start, end])]


def _state_in(row: sqlite3.Row) -> State:
    return State(
        verdict=Verdict(row["verdict"]),
        reasons=tuple(map(Reason, row["reasons"].split())),
        is_night=bool(row["night"]),
        live=bool(row["live"]),
        model=row["model"],
        settings=row["settings"],
    )


def _number_of(db: sqlite3.Connection, state: State) -> int:
    db.execute("INSERT OR IGNORE INTO setups (settings) VALUES (?)", [state.settings])
    (setup,) = db.execute("SELECT id FROM setups WHERE settings = ?", [state.settings]).fetchone()
    values = [state.verdict, " ".join(state.reasons), state.is_night, state.live, state.model]
    db.execute("INSERT OR IGNORE INTO states VALUES (NULL, ?, ?, ?, ?, ?, ?)", [*values, setup])
    query = """SELECT id FROM states
        WHERE (verdict, reasons, night, live, model, setup) = (?, ?, ?, ?, ?, ?)"""
    return int(db.execute(query, [*values, setup]).fetchone()[0])


def _unpacked(content: bytes) -> Array:
    try:
        return np.frombuffer(zlib.decompress(content), _NUMBER)
    except zlib.error as error:
        raise InputError("the journal is damaged; restore it, or move it away") from error


def _get(db: sqlite3.Connection, start: int, end: int) -> Array:
    first_hour, end_hour = start // HOUR_S, math.ceil(end / HOUR_S)
    numbers = np.zeros((max(0, end_hour - first_hour), HOUR_S), _NUMBER)
    query = "SELECT hour, seconds FROM hours WHERE hour >= ? AND hour < ?"
    for hour, content in db.execute(query, [first_hour, end_hour]):
        numbers[hour - first_hour] = _unpacked(content)
    first, count = start % HOUR_S, max(0, end - start)
    return numbers.ravel()[first : first + count]


def _put(db: sqlite3.Connection, start: int, numbers: Array) -> None:
    """Seconds that are `DOWN` in `numbers` keep what is on record."""
    padding = (start % HOUR_S, -(start + len(numbers)) % HOUR_S)
    for hour, new in enumerate(np.pad(numbers, padding).reshape(-1, HOUR_S), start // HOUR_S):
        if not new.any():
            continue
        old = _get(db, hour * HOUR_S, (hour + 1) * HOUR_S)
        row = np.where(new == DOWN, old, new).astype(_NUMBER)
        totals = np.column_stack(np.unique(np.abs(row[row != DOWN]), return_counts=True))
        db.execute(
            "INSERT OR REPLACE INTO hours VALUES (?, ?, ?)",
            [hour, totals.astype(_NUMBER).tobytes(), zlib.compress(row.tobytes())],
        )
