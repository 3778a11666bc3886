"""A site's photos and labels. Each change is one SQLite transaction, saved as it is made."""

import json
import sqlite3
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
from labeling import rows
from labeling.edits import Edit
from labeling.records import Event, Label, LabelError, Photo, Status
from labeling.tables import LABELS_FILE, LABELS_FORMAT, SCHEMA, UPGRADES

# The records that its methods take and give are offered here too, so a caller needs one import.
__all__ = ["Label", "LabelStore", "Photo", "Status"]


def _shares(mask: Mask) -> str:
    sparse = mask[::8, ::8]
    return json.dumps([round(float(np.mean(sparse == value)), 4) for value in CHANNEL_VALUES])


class LabelStore:
    def __init__(self, home: Home) -> None:
        self.folder = home.labels
        self.database = Database(
            self.folder / LABELS_FILE, schema=SCHEMA, version=LABELS_FORMAT, upgrades=UPGRADES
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
            return rows.read_label(db, photo_id)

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
        replacing: Photo | None = None,
    ) -> int:
        """Adds a photo with its first mask, or starts the label of `replacing` again."""
        facts = facts | {"shares": _shares(mask), "applied": 0, **rows.NO_FORMER}
        base_png = encode_png(mask)
        doubt_png = None if doubt is None else encode_png(doubt)
        with self.database.open() as db:
            if replacing:
                photo_id = replacing.id
                rows.update_photo(db, photo_id, replacing.revision, **facts)
            else:
                photo_id = rows.add_photo(db, facts)
            rows.start_label(db, photo_id, base_png, doubt_png)
            rows.add_event(db, photo_id, who, what)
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
                rows.set_edits(db, label, [*label.in_force, *new], undone, who)

    def undo(self, photo_id: int, key: str, *, who: str) -> None:
        """Takes back that one edit, whatever has been drawn since."""
        with self._changing(photo_id) as (db, label):
            if taken := [edit for edit in label.in_force if edit.key == key]:
                kept = [edit for edit in label.in_force if edit.key != key]
                rows.set_edits(db, label, kept, [*taken, *label.undone], who)

    def redo(self, photo_id: int, key: str, *, who: str) -> None:
        with self._changing(photo_id) as (db, label):
            if again := [edit for edit in label.undone if edit.key == key]:
                undone = [edit for edit in label.undone if edit.key != key]
                rows.set_edits(db, label, [*label.in_force, *again], undone, who)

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
            rows.update_photo(db, photo_id, shown, status=status, shares=shares, **rows.NO_FORMER)
            rows.add_event(db, photo_id, who, status, comment.strip())

    def set_deleted(self, photo_id: int, deleted: bool, *, who: str) -> None:
        with self.database.open() as db:
            query = "UPDATE photos SET deleted = ?1 WHERE id = ?2 AND deleted != ?1"
            if db.execute(query, [deleted, photo_id]).rowcount:
                rows.add_event(db, photo_id, who, "deleted" if deleted else "restored")

    def discard(self, photo_id: int, *, revision: int) -> None:
        """Removes a photo for good, with its label, its history and its files."""
        with self._changing(photo_id) as (db, label):
            rows.update_photo(db, photo_id, revision, deleted=True)  # Refuses if it has changed.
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
            yield db, rows.read_label(db, photo_id)
