"""Zip files, unpacked within stated limits."""

import errno
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath

from core.errors import InputError
from core.photos import is_clutter

MAX_MEMBERS = 20_000
MAX_UNPACKED_GB = 8
MAX_MEMBER_MB = 500
MAX_EXPANSION = 200  # Photos hardly compress at all, and masks are already compressed.
DAMAGED = "cut off, damaged or not a zip file"


@contextmanager
def refusing_damage(message: str) -> Iterator[None]:
    """Round the reading of a zip. Each part of `zipfile` has its own errors for a damaged one."""
    try:
        yield
    except Exception as error:
        # A damaged offset gives EINVAL. Any other number is the disk's fault.
        is_the_disks = isinstance(error, OSError) and error.errno not in (None, errno.EINVAL)
        if is_the_disks or isinstance(error, InputError):
            raise
        raise InputError(message) from error


def unpack(archive: Path, folder: Path, *, name: str) -> Iterator[InputError]:
    """Yields an error for each member that cannot be read, and unpacks the rest."""
    with refusing_damage(f"{name}: {DAMAGED}"), zipfile.ZipFile(archive) as file:
        members = [member for member in file.infolist() if not member.is_dir()]
        _require_within_limits(members, archive, name)
        for member in members:
            parts = [p for p in PureWindowsPath(member.filename).parts if p.strip("./\\")]
            if not parts or any(is_clutter(Path(part)) for part in parts):
                continue
            target = _target_for(parts, folder)
            target.parent.mkdir(parents=True, exist_ok=True)
            try:
                with (
                    refusing_damage(f"{name}/{member.filename}: cannot be unpacked"),
                    file.open(member) as packed,
                    target.open("wb") as unpacked,
                ):
                    shutil.copyfileobj(packed, unpacked)
            except InputError as error:
                target.unlink(missing_ok=True)
                yield InputError(f"{error} ({error.__cause__})")  # It may need a password.


def _target_for(parts: list[str], folder: Path) -> Path:
    """A zip can give one name to both a file and a folder."""
    for part in parts[:-1]:
        folder /= safe_name(part)
        while folder.is_file():
            folder = folder.with_name(f"{folder.name}_")
    return free_name(folder / safe_name(parts[-1]))


def _require_within_limits(members: list[zipfile.ZipInfo], archive: Path, name: str) -> None:
    sizes = [member.file_size for member in members]
    most_expanded = 1e8 + MAX_EXPANSION * archive.stat().st_size
    limits = {
        f"{MAX_MEMBERS} files": len(sizes) > MAX_MEMBERS,
        f"{MAX_UNPACKED_GB} GB unpacked": sum(sizes) > MAX_UNPACKED_GB * 1e9,
        f"{MAX_MEMBER_MB} MB for one file": max(sizes, default=0) > MAX_MEMBER_MB * 1e6,
        f"{MAX_EXPANSION} times its own size": sum(sizes) > most_expanded,
    }
    for limit, is_passed in limits.items():
        if is_passed:
            raise InputError(f"{name}: over the limit of {limit}")


def safe_name(name: str) -> str:
    """One path component that any system can store."""
    cleaned = "".join("_" if c in '/\\:*?"<>|' or not c.isprintable() else c for c in name)
    path = Path(cleaned.strip(" .") or "unnamed")
    return path.stem.encode()[:180].decode(errors="ignore") + path.suffix[:12]


def free_name(path: Path) -> Path:
    """`path`, or the first numbered name beside it that is not taken."""
    candidate, number = path, 1
    while candidate.exists():
        number += 1
        candidate = path.with_stem(f"{path.stem}-{number}")
    return candidate
