"""A site's photos and labels. Each change is one SQLite transaction, saved as it is made."""

import json
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from core.classes import CHANNEL_VALUES, Mask, Rgb
from core.files.database import Database
from core.photos import encode_png, read_photo
from core.site.home import Home
from labeling.edits import Edit
from labeling.records import (
    WORKING_PX,
    AlreadyStoredError,
    Event,
    Label,
    LabelConflictError,
    LabelError,
    Photo,
    Status,
)
from labeling.tables import (
    LABELS_FORMAT,
    SCHEMA,
    UPGRADES,
    checksum,
    digest,
    read_edits,
    write_edits,
)

# The records are offered here too, so that a caller needs one import.
__all__ = [
    "WORKING_PX",
    "AlreadyStoredError",
    "Label",
    "LabelConflictError",
    "LabelStore",
    "Photo",
    "Status",
]

_NO_FORMER = {"former_status": None, "former_edits": None}


def _status_after(label: Label, in_force: Sequence[Edit]) -> dict[str, Any]:
    """What was approved or submitted was the label as it stood then, and only that."""
    photo = label.photo
    if photo.status in (Status.SUBMITTED, Status.APPROVED):
        former = {"former_status": photo.status, "former_edits": digest(label.in_force)}
        return {"status": Status.DRAFT, **former}
    if photo.former_edits and photo.former_edits == digest(in_force):
        return {"status": photo.former_status, **_NO_FORMER}
    return {}


def _shares(mask: Mask) -> str:
    sparse = mask[::8, ::8]
    return json.dumps([round(float(np.mean(sparse == value)), 4) for value in CHANNEL_VALUES])


class LabelStore:
    def __init__(self, home: Home) -> None:
        self.folder = home.labels
        self.database = Database(
            self.folder / "labels.sqlite", schema=SCHEMA, version=LABELS_FORMAT, upgrades=UPGRADES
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

    def require(self, sha256: str) -> Photo:
        if photo := self.find(sha256):
            return photo
        raise LabelError("That photo is no longer here.")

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
        facts = facts | {"shares": _shares(mask), "applied": 0, **_NO_FORMER}
        base_png = encode_png(mask)
        doubt_png = None if doubt is None else encode_png(doubt)
        with self.database.open() as db:
            if revision is None:
                marks = ", ".join(f":{name}" for name in facts)
                query = (
                    f"INSERT INTO photos ({', '.join(facts)}) VALUES ({marks})"
                    " ON CONFLICT (sha256) DO NOTHING"
                )
                added = db.execute(query, facts)
                if not added.rowcount:
                    raise AlreadyStoredError(f"{facts['name']} was just added by someone else.")
                photo_id = int(added.lastrowid or 0)
            else:
                photo_id = facts.pop("id")
                self._update(db, photo_id, revision, **facts)
            db.execute(
                "INSERT OR REPLACE INTO labels VALUES (?, ?, ?, '[]', ?)",
                [photo_id, base_png, doubt_png, checksum(base_png, "[]")],
            )
            self._note(db, photo_id, who, what)
            return photo_id

    def add_edits(self, photo_id: int, edits: Sequence[Edit], *, who: str) -> None:
        """On top of what is there, so two people's strokes both last."""
        with self._changing(photo_id) as (db, label):
            known = {edit.key for edit in label.edits}
            new = [edit for edit in edits if edit.key not in known]
            if new:
                # Drawing ends its author's chance to redo, and nobody else's.
                authors = {"", *(edit.author for edit in new)}
                undone = [edit for edit in label.undone if edit.author not in authors]
                self._set_edits(db, label, [*label.in_force, *new], undone, who)

    def undo(self, photo_id: int, key: str, *, who: str) -> None:
        """Takes back that one edit, whatever has been drawn since."""
        with self._changing(photo_id) as (db, label):
            if taken := [edit for edit in label.in_force if edit.key == key]:
                kept = [edit for edit in label.in_force if edit.key != key]
                self._set_edits(db, label, kept, [*taken, *label.undone], who)

    def redo(self, photo_id: int, key: str, *, who: str) -> None:
        with self._changing(photo_id) as (db, label):
            if again := [edit for edit in label.undone if edit.key == key]:
                undone = [edit for edit in label.undone if edit.key != key]
                self._set_edits(db, label, [*label.in_force, *again], undone, who)

    def set_status(
        self, photo_id: int, status: Status, *, revision: int | None, who: str, comment: str = ""
    ) -> None:
        """With `revision`, only if the label is still the one that was shown."""
        if status is Status.SENT_BACK and not comment.strip():
            raise LabelError("Say what should be changed before sending it back.")
        with self._changing(photo_id) as (db, label):
            photo = label.photo
            if photo.deleted:
                raise LabelError(f"{photo.name} has been deleted. Restore it first.")
            # Submitting what is already submitted or approved has nothing to add.
            if status is Status.SUBMITTED and photo.status in (status, Status.APPROVED):
                return
            shown = photo.revision if revision is None else revision
            shares = _shares(label.mask())
            self._update(db, photo_id, shown, status=status, shares=shares, **_NO_FORMER)
            self._note(db, photo_id, who, status, comment.strip())

    def set_deleted(self, photo_id: int, deleted: bool, *, who: str) -> None:
        with self.database.open() as db:
            query = "UPDATE photos SET deleted = ?1 WHERE id = ?2 AND deleted != ?1"
            if db.execute(query, [deleted, photo_id]).rowcount:
                self._note(db, photo_id, who, "deleted" if deleted else "restored")

    def discard(self, photo_id: int, *, revision: int) -> None:
        """Removes a photo for good, with its label, its history and its files."""
        with self._changing(photo_id) as (db, label):
            self._update(db, photo_id, revision, deleted=True)  # Refuses if it has changed.
            db.execute("DELETE FROM events WHERE photo = ?", [photo_id])
            db.execute("DELETE FROM labels WHERE photo = ?", [photo_id])
            db.execute("DELETE FROM photos WHERE id = ?", [photo_id])
        self.original_path(label.photo.file).unlink(missing_ok=True)
        self.working_path(label.photo.sha256).unlink(missing_ok=True)

    def flag(self, photo_id: int) -> None:
        with self.database.open() as db:
            db.execute("UPDATE photos SET flagged = 1 WHERE id = ?", [photo_id])

    def set_sides(self, sides: dict[int, str]) -> None:
        with self.database.open() as db:
            query = "UPDATE photos SET side = ? WHERE id = ? AND side IS NULL"
            db.executemany(query, [(side, photo_id) for photo_id, side in sides.items()])

    @contextmanager
    def _changing(self, photo_id: int) -> Iterator[tuple[sqlite3.Connection, Label]]:
        """The label as it is, which nobody else can change meanwhile."""
        with self.database.open() as db:
            db.execute("BEGIN IMMEDIATE")
            yield db, self._label(db, photo_id)

    def _label(self, db: sqlite3.Connection, photo_id: int) -> Label:
        found = db.execute("SELECT * FROM photos WHERE id = ?", [photo_id]).fetchone()
        if found is None:
            raise LabelError(f"There is no photo number {photo_id}.")
        photo = Photo(*found)
        row = db.execute("SELECT * FROM labels WHERE photo = ?", [photo_id]).fetchone()
        if row is None or checksum(bytes(row["base"]), row["edits"]) != row["checksum"]:
            raise LabelError(
                f"The label of {photo.name} is damaged, and has been left as it is. "
                f"Restore {self.database.path.name} from a backup, or delete the photo."
            )
        return Label(photo, row["base"], row["doubt"], read_edits(row["edits"]))

    def _set_edits(
        self,
        db: sqlite3.Connection,
        label: Label,
        in_force: list[Edit],
        undone: list[Edit],
        who: str,
    ) -> None:
        photo, text = label.photo, write_edits([*in_force, *undone])
        db.execute(
            "UPDATE labels SET edits = ?, checksum = ? WHERE photo = ?",
            [text, checksum(label.base_png, text), photo.id],
        )
        status = _status_after(label, in_force)
        self._update(db, photo.id, photo.revision, applied=len(in_force), **status)
        # A run of one person's edits is one event.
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
            found = db.execute("SELECT name FROM photos WHERE id = ?", [photo_id]).fetchone()
            raise LabelConflictError(
                f"Someone else has just changed {found['name'] if found else 'this label'}, "
                "so it was left as it is. Look at it again."
            )

    def _note(
        self, db: sqlite3.Connection, photo_id: int, who: str, what: str, comment: str = ""
    ) -> None:
        row = [photo_id, time.time(), who, what, comment]
        db.execute("INSERT INTO events VALUES (?, ?, ?, ?, ?)", row)
