"""SQLite files with a version, opened for one transaction at a time."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from core.errors import InputError


class Database:
    def __init__(
        self, path: Path, *, schema: str, version: int, upgrades: Mapping[int, str] | None = None
    ) -> None:
        """`schema` makes a new file. `upgrades[n]` turns a file of format n - 1 into format n."""
        self.path = path
        path.parent.mkdir(parents=True, exist_ok=True)
        if self._format() != version:
            self._bring_up_to(version, schema, upgrades or {})

    def _format(self) -> int:
        with self.open() as db:
            return int(db.execute("PRAGMA user_version").fetchone()[0])

    def _bring_up_to(self, version: int, schema: str, upgrades: Mapping[int, str]) -> None:
        import filelock  # It loads asyncio, which a plain check has no time for.

        # Two programs that find the file missing or old at the same moment take turns.
        with filelock.FileLock(self.path.with_name(f".{self.path.name}.lock")), self.open() as db:
            found = self._format()
            if found > version:
                raise InputError(f"{self.path}: format {found} needs a newer safelaunch")
            if found == 0:
                db.executescript("PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL")
            steps = [upgrades[n + 1] for n in range(found, version)] if found else [schema]
            db.executescript(
                f"BEGIN IMMEDIATE; {';'.join(steps)}; PRAGMA user_version = {version}; COMMIT;"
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
