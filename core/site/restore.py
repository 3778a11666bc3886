"""Puts a backup in place of a home folder. Nothing is deleted."""

import json
import os
import shutil
import tempfile
import time
import zipfile
from pathlib import Path

from core.errors import InputError
from core.files.archives import DAMAGED, free_name, refusing_damage
from core.site.backup import (
    BACKUP_FORMAT,
    CONTENTS,
    MANIFEST,
    NOT_OF_THE_SITE,
    SCRATCH_START,
    SET_ASIDE_START,
    is_named_like,
    stamp,
)
from core.site.home import Home

MAX_MANIFEST_BYTES = 10_000


def restore(home: Home, backup: Path) -> Path | None:
    """Gives the folder that holds what the home held before, if it held anything."""
    with home.claimed():
        for left_over in home.root.glob(f"{SCRATCH_START}restore-*"):  # Of one that was cut off.
            shutil.rmtree(left_over)
        # In the home folder, so that the files can be moved into place without being copied.
        with tempfile.TemporaryDirectory(
            prefix=f"{SCRATCH_START}restore-", dir=home.root
        ) as scratch:
            _unpack(backup, Path(scratch))
            set_aside = _set_aside(home, spared=backup)
            for path in list(Path(scratch, CONTENTS).glob("*")):
                path.rename(free_name(home.root / path.name))
    return set_aside


def _unpack(backup: Path, folder: Path) -> None:
    """Whole, and with every checksum right, before anything in the home folder is touched."""
    with refusing_damage(f"{backup}: {DAMAGED}"), zipfile.ZipFile(backup) as archive:
        _require_known_format(archive, backup)
        needed_mb = sum(member.file_size for member in archive.infolist()) / 1e6
        free_mb = shutil.disk_usage(folder).free / 1e6
        if needed_mb > free_mb:
            raise InputError(f"{backup}: needs {needed_mb:.0f} MB, and {free_mb:.0f} is free")
        for member in archive.infolist():
            _extract(archive, member, folder)
    if hasattr(os, "sync"):
        os.sync()


def _require_known_format(archive: zipfile.ZipFile, backup: Path) -> None:
    try:
        with archive.open(MANIFEST) as file:
            found = json.loads(file.read(MAX_MANIFEST_BYTES))["format"]
    except KeyError, TypeError, ValueError:
        raise InputError(f"{backup}: not a file from `safelaunch backup`") from None
    if found != BACKUP_FORMAT:
        raise InputError(f"{backup}: format {found!r} needs a newer safelaunch")


def _extract(archive: zipfile.ZipFile, member: zipfile.ZipInfo, folder: Path) -> None:
    """With its time and its permissions, which keep passwords private."""
    path = Path(archive.extract(member, folder))
    if not member.is_dir():
        path.chmod((member.external_attr >> 16) & 0o777 | 0o600)
        changed = time.mktime((*member.date_time, 0, 0, -1))
        os.utime(path, (changed, changed))


def _set_aside(home: Home, *, spared: Path) -> Path | None:
    present = [
        path
        for path in home.root.iterdir()
        if path != home.console_lock
        and path.resolve() != spared.resolve()
        and not is_named_like(path, NOT_OF_THE_SITE)
    ]
    if not present:
        return None
    folder = free_name(home.root / f"{SET_ASIDE_START}{stamp()}")
    folder.mkdir()
    for path in present:
        path.rename(folder / path.name)
    return folder
