"""The doubtful moments that wait for an answer: a small set, in which no two are alike."""

import hashlib
import sqlite3
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from pathlib import Path

import numpy as np

from core.errors import InputError
from core.files.atomic import locked, write_atomically
from core.files.database import Database
from core.photos import encode_png, read_photo
from core.rules import Window
from core.site.home import Home
from data.sets.partial import overlap
from data.sets.splits import distances
from labeling.quick_check.spots import Answer, Spot

MOMENTS_FORMAT = 1
MOST_WAITING = 150
KEPT_ANSWERED_FRAMES = 60  # For undo, and so that the same question is not asked again.
ALIKE = 10  # Grey levels between the thumbnails of two spots in one place.
# AUTOINCREMENT: a page that has been open for days must not answer for a newer moment.
_SCHEMA = """
CREATE TABLE IF NOT EXISTS moments (
    id INTEGER PRIMARY KEY AUTOINCREMENT, frame TEXT NOT NULL, taken REAL NOT NULL,
    kind TEXT NOT NULL, box TEXT NOT NULL, shown TEXT NOT NULL, odds REAL NOT NULL,
    signature BLOB NOT NULL, answer TEXT, who TEXT, marks BLOB NOT NULL, loop BLOB NOT NULL)
"""


class Kind(StrEnum):
    """In the order in which they are asked about."""

    HOLD = auto()  # It held a launch: briefly, or on weak evidence.
    CAME_AND_WENT = auto()  # It was doubtful, and gone before it could hold one.
    NEAR_MISS = auto()  # It was too faint to hold one.


@dataclass(frozen=True)
class Filmed:
    """A spot, and what became of it."""

    spot: Spot
    kind: Kind
    shown: Window  # The square of the frame that the loop shows.
    loop: bytes  # A JPEG of square pictures, side by side.


@dataclass(frozen=True)
class Moment:
    id: int
    frame: str  # The checksum of its frame. Several moments may share one.
    taken: float
    kind: Kind
    box: Window
    shown: Window
    signature: bytes
    answer: Answer | None
    who: str | None

    def is_like(self, spot: Spot) -> bool:
        """In the same place, and with the same looks."""
        if not overlap(self.box, spot.box):
            return False
        return bool(distances([self.signature], [spot.signature])[0, 0] < ALIKE)


class Moments:
    def __init__(self, home: Home) -> None:
        self.folder = home.quick_check
        self._database = Database(
            self.folder / "moments.sqlite", schema=_SCHEMA, version=MOMENTS_FORMAT
        )

    def frame_path(self, frame: str) -> Path:
        return self.folder / "frames" / f"{frame}.jpg"

    def all(self) -> list[Moment]:
        """The oldest first."""
        columns = "id, frame, taken, kind, box, shown, signature, answer, who"
        with self._database.open() as db:
            return [
                _moment(row) for row in db.execute(f"SELECT {columns} FROM moments ORDER BY id")
            ]

    def waiting(self) -> list[Moment]:
        """In the order in which they are asked about: by kind, and the newest first."""
        unanswered = [moment for moment in reversed(self.all()) if moment.answer is None]
        return sorted(unanswered, key=lambda moment: list(Kind).index(moment.kind))

    def loop(self, moment_id: int) -> bytes:
        return bytes(self._row(moment_id)["loop"])

    def moment(self, moment_id: int) -> Moment:
        return _moment(self._row(moment_id))

    def spot(self, moment_id: int) -> Spot:
        row = self._row(moment_id)
        marks = read_photo(row["marks"], name="a quick check's outline") > 0
        box = Window.parse(row["box"])
        return Spot(box, row["odds"], marks[..., 0], marks[..., 1], row["signature"])

    def add(self, jpeg: bytes, spots: Sequence[Filmed], *, taken: float) -> None:
        """The spots of one frame. Older ones make room for them."""
        frame = hashlib.sha256(jpeg).hexdigest()
        query = "INSERT INTO moments VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, NULL, NULL, ?, ?)"
        with locked(self.folder):
            write_atomically(self.frame_path(frame), jpeg)
            with self._database.open() as db:
                db.executemany(query, [[frame, taken, *_columns(filmed)] for filmed in spots])
            self._make_room()

    def set_answer(self, moment_id: int, answer: Answer | None, *, who: str) -> None:
        with self._database.open() as db:
            query = "UPDATE moments SET answer = ?, who = ? WHERE id = ?"
            db.execute(query, [answer, who if answer else None, moment_id])

    def _row(self, moment_id: int) -> sqlite3.Row:
        with self._database.open() as db:
            query = "SELECT * FROM moments WHERE id = ?"
            row: sqlite3.Row | None = db.execute(query, [moment_id]).fetchone()
        if row is None:
            raise InputError("That moment has made room for newer ones.")
        return row

    def _make_room(self) -> None:
        moments = self.all()
        waiting = [moment for moment in moments if moment.answer is None]
        while len(waiting) > MOST_WAITING:
            [(commonest, _)] = Counter(moment.kind for moment in waiting).most_common(1)
            waiting.remove(next(moment for moment in waiting if moment.kind is commonest))
        # A frame's label is made from all of its answers, so they go only with their frame.
        answered = [moment for moment in moments if moment.answer]
        recent = list(dict.fromkeys(moment.frame for moment in answered))[-KEPT_ANSWERED_FRAMES:]
        frames = {moment.frame for moment in waiting}.union(recent)
        kept = {moment.id for moment in [*waiting, *answered] if moment.frame in frames}
        with self._database.open() as db:
            gone = [(moment.id,) for moment in moments if moment.id not in kept]
            db.executemany("DELETE FROM moments WHERE id = ?", gone)
        for path in (self.folder / "frames").glob("*.jpg"):
            if path.stem not in frames:
                path.unlink()


def _columns(filmed: Filmed) -> list[object]:
    spot = filmed.spot
    marks = encode_png(np.dstack([spot.outline, spot.is_sky, spot.is_sky]).astype(np.uint8))
    boxes = [str(spot.box), str(filmed.shown)]
    return [filmed.kind, *boxes, spot.odds, spot.signature, marks, filmed.loop]


def _moment(row: sqlite3.Row) -> Moment:
    return Moment(
        id=row["id"],
        frame=row["frame"],
        taken=row["taken"],
        kind=Kind(row["kind"]),
        box=Window.parse(row["box"]),
        shown=Window.parse(row["shown"]),
        signature=row["signature"],
        answer=Answer(row["answer"]) if row["answer"] else None,
        who=row["who"],
    )
