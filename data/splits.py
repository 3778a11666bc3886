"""Splits that keep near-duplicates on one side."""

import re
import zlib
from pathlib import Path

BLOCK = 20


def is_validation(photo: Path) -> bool:
    """Holds out about a tenth of a public set, in blocks of consecutive numbers."""
    match = re.fullmatch(r"(.*?)(\d+)\D*", photo.stem)
    group = f"{match[1]}{int(match[2]) // BLOCK}" if match else photo.stem
    return zlib.crc32(group.encode()) % 10 == 0
