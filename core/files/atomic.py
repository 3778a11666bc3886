"""Writes that a power cut or a kill cannot leave half done."""

import os
import uuid
from contextlib import AbstractContextManager, suppress
from pathlib import Path


def write_atomically(path: Path, content: bytes, *, private: bool = False) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        draft.touch(0o600 if private else 0o666)
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        with suppress(OSError):
            draft.unlink()
    if os.name == "posix":
        # The new name is only durable once the folder is.
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def locked(folder: Path, *, timeout_s: float = 30) -> AbstractContextManager[object]:
    """Keeps out other threads and processes. The system frees it if the holder dies."""
    import filelock  # It loads asyncio, which a plain check has no time for.

    folder.mkdir(parents=True, exist_ok=True)
    return filelock.FileLock(folder / ".lock", timeout=timeout_s)
