"""The whole home folder as one zip file, made while the console may be writing to it.

It takes whatever is there, so a new store needs no change here.
"""

import json
import os
import sqlite3
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import datetime
from fnmatch import fnmatch
from importlib.metadata import version
from pathlib import Path

from core.errors import InputError
from core.files.archives import free_name
from core.site.home import Home

BACKUP_FORMAT = 1
MANIFEST = "safelaunch-backup.json"
CONTENTS = "home"  # The folder in the zip.
NAME_START = "safelaunch-backup-"
SET_ASIDE_START = "before-restore-"
SCRATCH_START = ".scratch-"
# Locks, writes and imports that are under way, and what SQLite keeps beside an open database.
PASSING = ("*.lock", ".*.part", ".unpacking-*", "*.sqlite-wal", "*.sqlite-shm", "*.sqlite-journal")
# Otherwise each backup would hold all earlier ones.
NOT_OF_THE_SITE = (f"{NAME_START}*.zip", f"{SET_ASIDE_START}*", f"{SCRATCH_START}*", "lost+found")
# A database that is damaged, or on a full or read-only disk. No console is writing to it then.
CANNOT_BE_OPENED = tuple(
    f"SQLITE_{name}" for name in ("CORRUPT", "NOTADB", "READONLY", "CANTOPEN", "IOERR_SHM")
)
ALREADY_SMALL = {".jpg", ".jpeg", ".png", ".heic", ".mp4", ".mkv", ".zip"}


def stamp() -> str:
    return datetime.now().strftime("%Y%m%d-%H%M%S")


def is_named_like(path: Path, patterns: tuple[str, ...]) -> bool:
    return any(fnmatch(path.name, pattern) for pattern in patterns)


def back_up(home: Home, to: Path, *, with_pictures: bool = True) -> Path:
    """`to` is a new file, or a folder. The backup appears whole or not at all."""
    if not home.root.is_dir():
        raise InputError(f"{home.root}: there is no such home folder")
    path = free_name(to / f"{NAME_START}{stamp()}.zip") if to.is_dir() else to
    if path.exists():
        raise InputError(f"{path}: already exists; choose another name")
    if not path.parent.is_dir():
        raise InputError(f"{path.parent}: there is no such folder")
    # Beside the backup, since the tower's own disk may be full.
    with tempfile.TemporaryDirectory(prefix=SCRATCH_START, dir=path.parent) as scratch:
        draft = Path(scratch, "backup.zip")
        draft.touch(0o600)
        left_out = None if with_pictures else home.pictures
        with draft.open("wb") as file:
            with zipfile.ZipFile(file, "w", strict_timestamps=False) as archive:
                _fill(archive, home, Path(scratch), left_out=left_out)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    return path


def _fill(archive: zipfile.ZipFile, home: Home, scratch: Path, *, left_out: Path | None) -> None:
    about = {"format": BACKUP_FORMAT, "version": version("safelaunch")}
    archive.writestr(MANIFEST, json.dumps(about))
    added: set[Path] = set()

    def add(path: Path, source: Path, name_ending: str = "") -> None:
        name = f"{CONTENTS}/{path.relative_to(home.root).as_posix()}{name_ending}"
        is_small = path.suffix.lower() in ALREADY_SMALL
        method = zipfile.ZIP_STORED if is_small else zipfile.ZIP_DEFLATED
        try:
            with suppress(FileNotFoundError):  # The console has just dropped it, as old pictures.
                archive.write(source, name, method)
        except UnicodeEncodeError:
            raise InputError(f"{path!r}: its name is not UTF-8; rename it") from None
        added.add(path)

    # Databases and settings name other files, which are written before them. So they go first, and
    # the folder is then listed anew, to find every file that they name.
    for path in _paths_under(home.root, left_out):
        if path.suffix == ".sqlite" and path.is_file():
            copy = scratch / "copy.sqlite"
            if _has_copied_database(path, copy):
                add(path, copy)
            else:  # It is taken as it is, with its last writes.
                add(path, path)
                add(path, path.with_name(f"{path.name}-wal"), "-wal")
            copy.unlink(missing_ok=True)
        elif path in (home.settings, home.model_pointer):
            add(path, path)
    for path in _paths_under(home.root, left_out):
        if path not in added and path.suffix != ".sqlite":
            add(path, path)


def _paths_under(
    folder: Path, left_out: Path | None, above: tuple[Path, ...] = ()
) -> Iterator[Path]:
    """Links are followed, since a large store may have been moved to another disk."""
    try:
        paths = sorted(folder.iterdir())
    except FileNotFoundError:
        return
    above = (*above, folder.resolve())
    for path in paths:
        if path == left_out or is_named_like(path, PASSING + NOT_OF_THE_SITE):
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and path.resolve() not in above:
            yield path
            yield from _paths_under(path, left_out, above)
        elif path.is_symlink() and not path.exists():
            raise InputError(f"{path}: leads nowhere; mount its disk, or remove the link")


def _has_copied_database(path: Path, copy: Path) -> bool:
    """As it was at one moment. A plain copy would miss recent writes, or catch half of one."""
    try:
        with (
            closing(sqlite3.connect(path, timeout=30)) as source,
            closing(sqlite3.connect(copy)) as target,
        ):
            source.backup(target)
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname.startswith(CANNOT_BE_OPENED):
            return False
        raise InputError(f"{path}: cannot be copied ({error})") from error
    copy.chmod(path.stat().st_mode)
    return True
