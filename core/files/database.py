"""SQLite files with a version, opened for one transaction at a time."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from core.errors import InputError


class Database:
    def __init__(self, path: Path, *, schema: str, version: int) -> None:
        self.path = path
        path.parent.mkdir(parents=True, exist_ok=True)
        with self.open() as db:
            found = db.execute("PRAGMA user_version").fetchone()[0]
            if found > version:
                raise InputError(f"{path}: format {found} needs a newer safelaunch")
            if found == 0:
                db.executescript(
                    "PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL;"
                    f"BEGIN IMMEDIATE; {schema}; PRAGMA user_version = {version}; COMMIT;"
                )

    def verify(self) -> None:
        with self.open() as db:
            if (answer := db.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise InputError(f"{self.path}: damaged ({answer})")

    @contextmanager
    def open(self) -> Iterator[sqlite3.Connection]:
        """Commits on leaving, or rolls back after an error."""
        try:
            with closing(sqlite3.connect(self.path, timeout=10)) as db, db:
                db.row_factory = sqlite3.Row
                yield db
        except sqlite3.DatabaseError as error:
            raise InputError(f"{self.path}: {error}") from error
