"""Zip files, unpacked within stated limits."""

import shutil
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath

from core.errors import InputError
from core.photos import is_clutter

MAX_MEMBERS = 20_000
MAX_UNPACKED_GB = 8
MAX_MEMBER_MB = 500
MAX_EXPANSION = 200  # Photos hardly compress at all, and masks are already compressed.


def unpack(archive: Path, folder: Path, *, name: str) -> Iterator[InputError]:
    """Yields an error for each member that cannot be read, and unpacks the rest."""
    try:
        with zipfile.ZipFile(archive) as file:
            members = [member for member in file.infolist() if not member.is_dir()]
            _require_within_limits(members, archive, name)
            for member in members:
                parts = [p for p in PureWindowsPath(member.filename).parts if p.strip("./\\")]
                if not parts or any(is_clutter(Path(part)) for part in parts):
                    continue
                target = _target_for(parts, folder)
                try:
                    target.parent.mkdir(parents=True, exist_ok=True)
                    with file.open(member) as packed, target.open("wb") as unpacked:
                        shutil.copyfileobj(packed, unpacked)
                except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
                    target.unlink(missing_ok=True)
                    yield InputError(f"{name}/{member.filename}: cannot be unpacked ({error})")
    except zipfile.BadZipFile as error:
        raise InputError(f"{name}: cut off, damaged or not a zip file") from error


def _target_for(parts: list[str], folder: Path) -> Path:
    """A zip can give one name to both a file and a folder."""
    for part in parts[:-1]:
        folder /= safe_name(part)
        while folder.is_file():
            folder = folder.with_name(f"{folder.name}_")
    return free_name(folder / safe_name(parts[-1]))


def _require_within_limits(members: list[zipfile.ZipInfo], archive: Path, name: str) -> None:
    sizes = [member.file_size for member in members]
    limits = {
        f"{MAX_MEMBERS} files": len(sizes) > MAX_MEMBERS,
        f"{MAX_UNPACKED_GB} GB unpacked": sum(sizes) > MAX_UNPACKED_GB * 1e9,
        f"{MAX_MEMBER_MB} MB for one file": max(sizes, default=0) > MAX_MEMBER_MB * 1e6,
        f"{MAX_EXPANSION} times its own size": sum(sizes)
        > 1e8 + MAX_EXPANSION * archive.stat().st_size,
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
