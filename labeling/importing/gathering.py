"""The files of an import, with zips unpacked into a scratch folder that no kill leaves for good."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from core.errors import InputError
from core.files.archives import unpack
from core.files.atomic import locked
from core.photos import files_under

SCRATCH_PREFIX = ".unpacking-"
CUT_SHORT = "An earlier import was cut short. Add its files again: those that arrived are skipped."
DRAFT_LIFE_S = 60  # No write takes this long, so an older draft has lost its writer.
ZIP_DEPTH = 2


@dataclass(frozen=True)
class File:
    path: Path  # Where it can be read.
    name: str  # As the user knows it.
    location: Path  # Where the user has it. A zip counts as a folder.
    is_given: bool = False  # It was named by itself, not found in a folder.

    @property
    def folder_name(self) -> str:
        return str(Path(self.name).parent)


@contextmanager
def scratch_folder(labels_folder: Path) -> Iterator[Path]:
    """It is locked while in use. The system frees the lock if this process dies."""
    from filelock import FileLock

    with locked(labels_folder):
        folder = Path(tempfile.mkdtemp(dir=labels_folder, prefix=SCRATCH_PREFIX))
        # The page takes the lock in one thread, and frees it in another.
        lock = FileLock(folder / ".lock", thread_local=False)
        lock.acquire()
    try:
        yield folder
    finally:
        with locked(labels_folder):
            lock.release()
            shutil.rmtree(folder, ignore_errors=True)


def clear_leftovers(labels_folder: Path) -> bool:
    """Removes what killed imports left. True if there was one."""
    was_cut_short = False
    with locked(labels_folder):
        for folder in labels_folder.glob(f"{SCRATCH_PREFIX}*"):
            with suppress(TimeoutError):  # That import is still running.
                with locked(folder, timeout_s=0):
                    was_cut_short = True
                shutil.rmtree(folder, ignore_errors=True)
    for draft in labels_folder.glob("*/.*.part"):
        with suppress(FileNotFoundError):
            if time.time() - draft.stat().st_mtime > DRAFT_LIFE_S:
                draft.unlink()
    return was_cut_short


def gather(
    paths: Iterable[Path], scratch: Path, *, root: Path | None = None
) -> Iterator[File | InputError]:
    """Files are named relative to `root`. One that is reached twice counts once."""
    seen = set()
    for path in paths:
        try:
            found = list(files_under(path)) if path.is_dir() else [path]
        except OSError as error:
            yield InputError(f"{error.filename}: {error.strerror}")
            continue
        for each in found:
            name = str(each.relative_to(root) if root else each)
            location = Path(os.path.normpath(each.absolute()))
            if not each.is_file():
                yield InputError(f"{name}: no such file or folder")
            elif location not in seen:
                seen.add(location)
                yield from _unpacked(File(each, name, location, each == path), scratch, ZIP_DEPTH)


def _unpacked(file: File, scratch: Path, depth: int) -> Iterator[File | InputError]:
    if file.path.suffix.lower() != ".zip":
        yield file
        return
    if not depth:
        yield InputError(f"{file.name}: a zip in a zip in a zip; unpack it first")
        return
    folder = Path(tempfile.mkdtemp(dir=scratch))
    try:
        yield from unpack(file.path, folder, name=file.name)
    except InputError as error:
        yield error
    except OSError as error:
        yield InputError(f"{file.name}: cannot be unpacked ({error.strerror})")
        return
    for path in files_under(folder):
        inner = path.relative_to(folder)
        member = File(path, f"{file.name}/{inner}", file.location / inner)
        yield from _unpacked(member, scratch, depth - 1)
