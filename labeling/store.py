"""A site's photos and labels. Each change is one SQLite transaction, saved as it is made."""

import hashlib
import json
import sqlite3
import time
from dataclasses import asdict, dataclass, fields
from enum import StrEnum
from pathlib import Path
from typing import Any

import numpy as np
import pydantic

from core.classes import CHANNEL_VALUES, Mask, Rgb
from core.errors import InputError
from core.files.database import Database
from core.photos import encode_png, read_photo
from core.site.home import Home
from data.formats.masks import read_mask, resize_mask
from labeling.edits import Edit, rasterise

LABELS_FORMAT = 1
WORKING_PX = 2048
_SCHEMA = """
CREATE TABLE IF NOT EXISTS photos (
    id INTEGER PRIMARY KEY, sha256 TEXT UNIQUE NOT NULL, name TEXT NOT NULL, file TEXT NOT NULL,
    width INTEGER NOT NULL, height INTEGER NOT NULL, taken REAL, signature BLOB NOT NULL,
    flagged INTEGER NOT NULL DEFAULT 0, deleted INTEGER NOT NULL DEFAULT 0,
    status TEXT NOT NULL DEFAULT 'draft', revision INTEGER NOT NULL DEFAULT 0,
    model TEXT, doubt REAL NOT NULL DEFAULT 0, applied INTEGER NOT NULL DEFAULT 0,
    shares TEXT NOT NULL DEFAULT '[]', side TEXT);
CREATE TABLE IF NOT EXISTS labels (
    photo INTEGER PRIMARY KEY REFERENCES photos, base BLOB NOT NULL, doubt BLOB,
    edits TEXT NOT NULL, checksum TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS events (
    photo INTEGER NOT NULL REFERENCES photos, at REAL NOT NULL, who TEXT NOT NULL,
    what TEXT NOT NULL, comment TEXT NOT NULL);
CREATE INDEX IF NOT EXISTS events_by_photo ON events (photo)
"""
_EDITS = pydantic.TypeAdapter(tuple[Edit, ...])


class Status(StrEnum):
    DRAFT = "draft"
    SUBMITTED = "submitted"
    APPROVED = "approved"
    SENT_BACK = "sent back"


class LabelConflictError(InputError):
    """Someone else has changed the label since it was shown."""


@dataclass(frozen=True)
class Photo:
    id: int
    sha256: str
    name: str
    file: str
    width: int  # Upright, at full resolution.
    height: int
    taken: float | None
    signature: bytes
    flagged: bool
    deleted: bool
    status: str
    revision: int
    model: str | None  # Which model made the first mask. None: it was imported.
    doubt: float
    applied: int  # How many of the edits are in force. The rest can be redone.
    shares: str  # JSON: the share of each class.
    side: str | None  # Of the training split, once it has one.

    @property
    def origin(self) -> str:
        return "corrected" if self.applied else "model-labelled" if self.model else "imported"

    @property
    def working_wh(self) -> tuple[int, int]:
        scale = min(1.0, WORKING_PX / max(self.width, self.height))
        return max(1, round(self.width * scale)), max(1, round(self.height * scale))


@dataclass(frozen=True)
class Label:
    photo: Photo
    base_png: bytes
    doubt_png: bytes | None
    edits: tuple[Edit, ...]

    def base(self, size_wh: tuple[int, int]) -> Mask:
        return resize_mask(read_mask(self.base_png, name=self.photo.name), size_wh)

    def mask(self, size_wh: tuple[int, int] | None = None) -> Mask:
        return rasterise(
            self.base(size_wh or self.photo.working_wh), self.edits[: self.photo.applied]
        )


@dataclass(frozen=True)
class Event:
    at: float
    who: str
    what: str
    comment: str


def _checksum(base_png: bytes, edits: str) -> str:
    return hashlib.sha256(base_png + edits.encode()).hexdigest()


def _shares(mask: Mask) -> str:
    sparse = mask[::8, ::8]
    return json.dumps([round(float(np.mean(sparse == value)), 4) for value in CHANNEL_VALUES])


class LabelStore:
    def __init__(self, home: Home) -> None:
        self.folder = home.labels
        self.database = Database(
            self.folder / "labels.sqlite", schema=_SCHEMA, version=LABELS_FORMAT
        )

    def original_path(self, file: str) -> Path:
        return self.folder / "originals" / file

    def working_path(self, sha256: str) -> Path:
        return self.folder / "upright" / f"{sha256}.jpg"

    def working_copy(self, photo: Photo) -> Rgb:
        return read_photo(self.working_path(photo.sha256))

    def photos(self, *, deleted: bool = False, **equal: Any) -> list[Photo]:
        equal = {"deleted": deleted} | equal
        assert equal.keys() <= {field.name for field in fields(Photo)}
        where = " AND ".join(f"{column} = :{column}" for column in equal)
        with self.database.open() as db:
            return [Photo(*row) for row in db.execute(f"SELECT * FROM photos WHERE {where}", equal)]

    def find(self, sha256: str) -> Photo | None:
        found = self.photos(sha256=sha256) or self.photos(sha256=sha256, deleted=True)
        return found[0] if found else None

    def label(self, photo_id: int) -> Label:
        with self.database.open() as db:
            db.execute("BEGIN")
            return self._label(db, photo_id)

    def events(self, photo_id: int) -> list[Event]:
        query = "SELECT at, who, what, comment FROM events WHERE photo = ? ORDER BY rowid DESC"
        with self.database.open() as db:
            return [Event(*row) for row in db.execute(query, [photo_id])]

    def put(
        self,
        facts: dict[str, Any],
        mask: Mask,
        doubt: Mask | None,
        *,
        who: str,
        what: str,
        revision: int | None = None,
    ) -> int:
        """Add a photo with its first mask. With `revision`, start a stored photo's label again."""
        facts = facts | {"shares": _shares(mask), "applied": 0}
        base_png = encode_png(mask)
        doubt_png = None if doubt is None else encode_png(doubt)
        with self.database.open() as db:
            if revision is None:
                marks = ", ".join(f":{name}" for name in facts)
                query = f"INSERT INTO photos ({', '.join(facts)}) VALUES ({marks})"
                photo_id = int(db.execute(query, facts).lastrowid or 0)
            else:
                photo_id = facts.pop("id")
                self._update(db, photo_id, revision, **facts)
            db.execute(
                "INSERT OR REPLACE INTO labels VALUES (?, ?, ?, '[]', ?)",
                [photo_id, base_png, doubt_png, _checksum(base_png, "[]")],
            )
            self._note(db, photo_id, who, what)
            return photo_id

    def add_edits(self, photo_id: int, edits: list[Edit], *, who: str) -> int:
        """On top of what is there, so two people's strokes both last. Gives the old revision."""
        with self.database.open() as db:
            db.execute("BEGIN IMMEDIATE")
            label = self._label(db, photo_id)
            kept = [*label.edits[: label.photo.applied], *edits]
            text = json.dumps([asdict(edit) for edit in kept])
            db.execute(
                "UPDATE labels SET edits = ?, checksum = ? WHERE photo = ?",
                [text, _checksum(label.base_png, text), photo_id],
            )
            self._set_applied(db, label.photo, label.photo.revision, len(kept), who)
            return label.photo.revision

    def step(self, photo_id: int, by: int, *, revision: int, who: str) -> None:
        """Undo with -1, redo with 1."""
        with self.database.open() as db:
            label = self._label(db, photo_id)
            applied = label.photo.applied + by
            if 0 <= applied <= len(label.edits):
                self._set_applied(db, label.photo, revision, applied, who)

    def set_status(
        self, photo_id: int, status: Status, *, revision: int, who: str, comment: str = ""
    ) -> None:
        if status is Status.SENT_BACK and not comment.strip():
            raise InputError("Say what should be changed before sending it back.")
        shares = _shares(self.label(photo_id).mask())
        with self.database.open() as db:
            self._update(db, photo_id, revision, status=status, shares=shares)
            self._note(db, photo_id, who, status, comment.strip())

    def set_deleted(self, photo_id: int, deleted: bool, *, who: str) -> None:
        with self.database.open() as db:
            db.execute("UPDATE photos SET deleted = ? WHERE id = ?", [deleted, photo_id])
            self._note(db, photo_id, who, "deleted" if deleted else "restored")

    def flag(self, photo_id: int) -> None:
        with self.database.open() as db:
            db.execute("UPDATE photos SET flagged = 1 WHERE id = ?", [photo_id])

    def set_sides(self, sides: dict[int, str]) -> None:
        with self.database.open() as db:
            query = "UPDATE photos SET side = ? WHERE id = ? AND side IS NULL"
            db.executemany(query, [(side, photo_id) for photo_id, side in sides.items()])

    def _label(self, db: sqlite3.Connection, photo_id: int) -> Label:
        found = db.execute("SELECT * FROM photos WHERE id = ?", [photo_id]).fetchone()
        if found is None:
            raise InputError(f"There is no photo number {photo_id}.")
        photo = Photo(*found)
        row = db.execute("SELECT * FROM labels WHERE photo = ?", [photo_id]).fetchone()
        if row is None or _checksum(bytes(row["base"]), row["edits"]) != row["checksum"]:
            raise InputError(
                f"The label of {photo.name} is damaged, and has been left as it is. "
                f"Restore {self.database.path.name} from a backup, or delete the photo."
            )
        return Label(photo, row["base"], row["doubt"], _EDITS.validate_json(row["edits"]))

    def _set_applied(
        self, db: sqlite3.Connection, photo: Photo, revision: int, applied: int, who: str
    ) -> None:
        # What was approved or submitted was the label as it stood then.
        status = photo.status if photo.status == Status.SENT_BACK else Status.DRAFT
        self._update(db, photo.id, revision, applied=applied, status=status)
        db.execute(
            "DELETE FROM events WHERE what = 'edited' AND who = ?"
            " AND rowid = (SELECT max(rowid) FROM events WHERE photo = ?)",
            [who, photo.id],
        )
        self._note(db, photo.id, who, "edited")

    def _update(self, db: sqlite3.Connection, photo_id: int, revision: int, **values: Any) -> None:
        changes = ", ".join(f"{column} = ?" for column in values)
        query = (
            f"UPDATE photos SET {changes}, revision = revision + 1 WHERE id = ? AND revision = ?"
        )
        if not db.execute(query, [*values.values(), photo_id, revision]).rowcount:
            raise LabelConflictError(
                "Someone else has just changed this label, so nothing was done. Look at it again."
            )

    def _note(
        self, db: sqlite3.Connection, photo_id: int, who: str, what: str, comment: str = ""
    ) -> None:
        row = [photo_id, time.time(), who, what, comment]
        db.execute("INSERT INTO events VALUES (?, ?, ?, ?, ?)", row)
