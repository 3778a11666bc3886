"""How labels are stored: the tables of `labels.sqlite`, and edits as text."""

import hashlib
import json
from collections.abc import Sequence

import pydantic

from labeling.edits import Edit

LABELS_FILE = "labels.sqlite"
LABELS_FORMAT = 2
SCHEMA = """
CREATE TABLE IF NOT EXISTS photos (
    id INTEGER PRIMARY KEY, sha256 TEXT UNIQUE NOT NULL, name TEXT NOT NULL, file TEXT NOT NULL,
    width INTEGER NOT NULL, height INTEGER NOT NULL, taken REAL, signature BLOB NOT NULL,
    flagged INTEGER NOT NULL DEFAULT 0, deleted INTEGER NOT NULL DEFAULT 0,
    status TEXT NOT NULL DEFAULT 'draft', revision INTEGER NOT NULL DEFAULT 0,
    model TEXT, doubt REAL NOT NULL DEFAULT 0, applied INTEGER NOT NULL DEFAULT 0,
    shares TEXT NOT NULL DEFAULT '[]', side TEXT,
    partial INTEGER NOT NULL DEFAULT 0, former_status TEXT, former_edits TEXT);
CREATE TABLE IF NOT EXISTS labels (
    photo INTEGER PRIMARY KEY REFERENCES photos, base BLOB NOT NULL, doubt BLOB,
    edits TEXT NOT NULL, checksum TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS events (
    photo INTEGER NOT NULL REFERENCES photos, at REAL NOT NULL, who TEXT NOT NULL,
    what TEXT NOT NULL, comment TEXT NOT NULL);
CREATE INDEX IF NOT EXISTS events_by_photo ON events (photo)
"""
UPGRADES = {
    2: """
ALTER TABLE photos ADD COLUMN partial INTEGER NOT NULL DEFAULT 0;
ALTER TABLE photos ADD COLUMN former_status TEXT;
ALTER TABLE photos ADD COLUMN former_edits TEXT
"""
}
_EDITS = pydantic.TypeAdapter(tuple[Edit, ...])


def write_edits(edits: Sequence[Edit]) -> str:
    return _EDITS.dump_json(tuple(edits)).decode()


def read_edits(text: str) -> tuple[Edit, ...]:
    """Format 1 stored no keys. Such an edit is named by its place, and keeps that name."""
    stored = [{"key": f"old-{place}", **edit} for place, edit in enumerate(json.loads(text))]
    return _EDITS.validate_python(stored)


def checksum(base_png: bytes, edits: str) -> str:
    return hashlib.sha256(base_png + edits.encode()).hexdigest()


def digest(edits: Sequence[Edit]) -> str:
    return hashlib.sha256(write_edits(edits).encode()).hexdigest()
