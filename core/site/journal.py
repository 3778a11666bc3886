"""What the verdict was, when, and under which model and settings."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from pathlib import Path

from core.files.database import Database
from core.files.spreadsheet import to_csv
from core.reasons import Verdict

JOURNAL_FORMAT = 1
_SCHEMA = """
CREATE TABLE IF NOT EXISTS setups (id INTEGER PRIMARY KEY, settings TEXT UNIQUE NOT NULL);
CREATE TABLE IF NOT EXISTS periods (
    id INTEGER PRIMARY KEY AUTOINCREMENT, started REAL NOT NULL, ended REAL NOT NULL,
    verdict TEXT NOT NULL, reasons TEXT NOT NULL, live INTEGER NOT NULL, model TEXT NOT NULL,
    setup INTEGER NOT NULL REFERENCES setups);
CREATE INDEX IF NOT EXISTS periods_by_start ON periods (started);
CREATE TABLE IF NOT EXISTS snapshots (period INTEGER PRIMARY KEY, frame BLOB, overlay BLOB);
CREATE TABLE IF NOT EXISTS days (
    day TEXT, live INTEGER, verdict TEXT, seconds REAL NOT NULL, PRIMARY KEY (day, live, verdict))
"""
_PERIODS = """
SELECT periods.id, started, ended, verdict, reasons, live, model, settings
FROM periods JOIN setups ON setups.id = setup
WHERE started >= ? AND started < ? AND verdict IN (SELECT value FROM json_each(?))
ORDER BY started DESC LIMIT ?
"""


@dataclass(frozen=True)
class Period:
    id: int
    started: float
    ended: float
    verdict: str
    reasons: str
    live: bool
    model: str
    settings: str


def local_time(timestamp: float) -> datetime:
    return datetime.fromtimestamp(timestamp).astimezone()


def _midnight(day: date) -> float:
    return datetime.combine(day, time()).timestamp()


class Journal:
    def __init__(self, path: Path) -> None:
        self.database = Database(path, schema=_SCHEMA, version=JOURNAL_FORMAT)

    def begin(self, period: Period, snapshot: tuple[bytes, bytes] | None) -> int:
        with self.database.open() as db:
            db.execute("INSERT OR IGNORE INTO setups (settings) VALUES (?)", [period.settings])
            (number,) = db.execute(
                "INSERT INTO periods SELECT NULL, :started, :started, :verdict, :reasons, :live,"
                " :model, id FROM setups WHERE settings = :settings RETURNING id",
                vars(period),
            ).fetchone()
            if snapshot:
                db.execute("INSERT INTO snapshots VALUES (?, ?, ?)", [number, *snapshot])
            return int(number)

    def extend(self, number: int, until: float) -> None:
        """Daily totals are kept as time passes, so they outlive the periods that the cap drops."""
        with self.database.open() as db:
            row = db.execute("SELECT * FROM periods WHERE id = ?", [number]).fetchone()
            start = row["ended"] if row else until
            while start < until:
                day = local_time(start).date()
                end = min(until, _midnight(day + timedelta(days=1)))
                db.execute(
                    "INSERT INTO days VALUES (?, ?, ?, ?)"
                    " ON CONFLICT DO UPDATE SET seconds = seconds + excluded.seconds",
                    [day.isoformat(), row["live"], row["verdict"], end - start],
                )
                start = end
            db.execute("UPDATE periods SET ended = max(ended, ?) WHERE id = ?", [until, number])

    def trim(self, cap_bytes: int) -> None:
        """The oldest snapshots go first; periods only when there are no snapshots left."""
        size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        for table, key, step in (("snapshots", "period", 4), ("periods", "id", 1000)):
            oldest = f"SELECT {key} FROM {table} ORDER BY {key} LIMIT {step}"
            while True:
                with self.database.open() as db:
                    if db.execute(size).fetchone()[0] <= cap_bytes:
                        return
                    if not db.execute(f"DELETE FROM {table} WHERE {key} IN ({oldest})").rowcount:
                        break

    def periods(
        self, first: date, last: date, *, verdicts: Iterable[str] = Verdict, limit: int = -1
    ) -> list[Period]:
        """Newest first."""
        span = (_midnight(first), _midnight(last + timedelta(days=1)))
        with self.database.open() as db:
            rows = db.execute(_PERIODS, [*span, json.dumps(list(verdicts)), limit])
            return [Period(*row) for row in rows]

    def snapshot(self, number: int) -> tuple[bytes, bytes] | None:
        """The frame as it was, and with its overlay."""
        with self.database.open() as db:
            row = db.execute("SELECT * FROM snapshots WHERE period = ?", [number]).fetchone()
            return (row["frame"], row["overlay"]) if row else None

    def availability(self, first: date, last: date, *, live: bool) -> list[tuple[str, str, float]]:
        """Day, verdict and seconds."""
        with self.database.open() as db:
            rows = db.execute(
                "SELECT day, verdict, seconds FROM days WHERE day BETWEEN ? AND ? AND live = ?",
                [first.isoformat(), last.isoformat(), live],
            )
            return [tuple(row) for row in rows]


def periods_csv(periods: Iterable[Period]) -> bytes:
    header = ("started", "ended", "seconds", "verdict", "reasons", "live", "model", "settings")
    return to_csv(
        header,
        (
            (
                *(local_time(t).isoformat(timespec="seconds") for t in (p.started, p.ended)),
                round(p.ended - p.started, 1),
                *(p.verdict, p.reasons, bool(p.live), f"model {p.model}", p.settings),
            )
            for p in periods
        ),
    )
