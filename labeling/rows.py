"""One photo's rows in the label store, read and written within the caller's transaction."""

import time
from collections.abc import Sequence
from sqlite3 import Connection
from typing import Any

from labeling.edits import Edit
from labeling.records import (
    AlreadyStoredError,
    Label,
    LabelConflictError,
    LabelError,
    Photo,
    Status,
)
from labeling.tables import LABELS_FILE, checksum, digest, read_edits, write_edits

NO_FORMER = {"former_status": None, "former_edits": None}


def add_photo(db: Connection, facts: dict[str, Any]) -> int:
    """Gives its number."""
    columns, marks = ", ".join(facts), ", ".join(f":{name}" for name in facts)
    query = f"INSERT INTO photos ({columns}) VALUES ({marks}) ON CONFLICT (sha256) DO NOTHING"
    added = db.execute(query, facts)
    if not added.rowcount:
        raise AlreadyStoredError(f"{facts['name']} was just added by someone else.")
    return int(added.lastrowid or 0)


def update_photo(db: Connection, photo_id: int, revision: int, **values: Any) -> None:
    """Only if it is still at that revision."""
    changes = ", ".join(f"{column} = ?" for column in values)
    query = f"UPDATE photos SET {changes}, revision = revision + 1 WHERE id = ? AND revision = ?"
    if not db.execute(query, [*values.values(), photo_id, revision]).rowcount:
        found = db.execute("SELECT name FROM photos WHERE id = ?", [photo_id]).fetchone()
        raise LabelConflictError(
            f"Someone else has just changed {found['name'] if found else 'this label'}, "
            "so it was left as it is. Look at it again."
        )


def start_label(db: Connection, photo_id: int, base_png: bytes, doubt_png: bytes | None) -> None:
    edits = write_edits([])
    row = [photo_id, base_png, doubt_png, edits, checksum(base_png, edits)]
    db.execute("INSERT OR REPLACE INTO labels VALUES (?, ?, ?, ?, ?)", row)


def read_label(db: Connection, photo_id: int) -> Label:
    found = db.execute("SELECT * FROM photos WHERE id = ?", [photo_id]).fetchone()
    if found is None:
        raise LabelError(f"There is no photo number {photo_id}.")
    photo = Photo(*found)
    row = db.execute("SELECT * FROM labels WHERE photo = ?", [photo_id]).fetchone()
    if row is None or checksum(bytes(row["base"]), row["edits"]) != row["checksum"]:
        raise LabelError(
            f"The label of {photo.name} is damaged, and has been left as it is. "
            f"Restore {LABELS_FILE} from a backup, or delete the photo."
        )
    return Label(photo, row["base"], row["doubt"], read_edits(row["edits"]))


def set_edits(
    db: Connection, label: Label, in_force: list[Edit], undone: list[Edit], who: str
) -> None:
    photo, text = label.photo, write_edits([*in_force, *undone])
    db.execute(
        "UPDATE labels SET edits = ?, checksum = ? WHERE photo = ?",
        [text, checksum(label.base_png, text), photo.id],
    )
    status = _status_after(label, in_force)
    update_photo(db, photo.id, photo.revision, applied=len(in_force), **status)
    # A run of one person's edits is one event.
    db.execute(
        "DELETE FROM events WHERE what = 'edited' AND who = ?"
        " AND rowid = (SELECT max(rowid) FROM events WHERE photo = ?)",
        [who, photo.id],
    )
    add_event(db, photo.id, who, "edited")


def _status_after(label: Label, in_force: Sequence[Edit]) -> dict[str, Any]:
    """What was approved or submitted was the label as it stood then, and only that."""
    photo = label.photo
    if photo.status in (Status.SUBMITTED, Status.APPROVED):
        former = {"former_status": photo.status, "former_edits": digest(label.in_force)}
        return {"status": Status.DRAFT, **former}
    if photo.former_edits and photo.former_edits == digest(in_force):
        return {"status": photo.former_status, **NO_FORMER}
    return {}


def add_event(db: Connection, photo_id: int, who: str, what: str, comment: str = "") -> None:
    row = [photo_id, time.time(), who, what, comment]
    db.execute("INSERT INTO events VALUES (?, ?, ?, ?, ?)", row)
