"""Splits that keep near-duplicates on one side."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from core.classes import Array

TRAINING, HELD_OUT, NEITHER = "training", "held out", "neither"
HELD_OUT_SHARE = 0.2
MIN_HELD_OUT = 3
BURST_GAP_S = 60
ALIKE, IDENTICAL = 16, 1.5  # Grey levels between two thumbnails.
BLOCK = 20  # Photos with consecutive numbers that stay on one side.
# In the public data, by how their files' names begin.
FIXED_CAMERAS = ("webcam_", "tampere_")
VALIDATION_CAMERAS = ("webcam_dlwkigk3", "webcam_f1q161no", "tampere_open")


def is_validation(photo: Path) -> bool:
    """Fixed cameras are held out whole or not at all. Of the sets that mix many cameras, about
    a tenth is held out, in blocks of consecutive numbers."""
    if photo.stem.startswith(FIXED_CAMERAS):
        return photo.stem.startswith(VALIDATION_CAMERAS)
    match = re.fullmatch(r"(.*?)(\d+)\D*", photo.stem)
    group = f"{match[1]}{int(match[2]) // BLOCK}" if match else photo.stem
    return zlib.crc32(group.encode()) % 10 == 0


def distances(some: Sequence[bytes], others: Sequence[bytes]) -> Array:
    """Root mean square difference between thumbnails, in grey levels."""
    a, b = (
        np.frombuffer(b"".join(group), np.uint8).reshape(len(group), -1).astype(np.float32) - 128
        for group in (some, others)
    )
    squares = (a**2).sum(axis=1)[:, None] + (b**2).sum(axis=1) - 2 * a @ b.T
    return np.asarray(np.sqrt(squares.clip(0) / a.shape[1]))


@dataclass(frozen=True)
class Member:
    signature: bytes
    taken: float | None = None
    side: str | None = None


def bursts(members: Sequence[Member]) -> list[list[int]]:
    """Groups taken together or looking the same. A fixed camera's frames all look alike, so
    where the times are known, only near-identical pictures are joined by their looks."""
    signatures = [member.signature for member in members]
    taken = np.array([member.taken for member in members], float)
    group_of = np.arange(len(members))
    for start in range(0, len(members), 256):
        rows = distances(signatures[start : start + 256], signatures)
        for index, distance in enumerate(rows, start):
            gap_s = np.abs(taken - taken[index])
            looks_the_same = distance < np.where(np.isnan(gap_s), ALIKE, IDENTICAL)
            linked = (gap_s < BURST_GAP_S) | looks_the_same
            group_of[np.isin(group_of, group_of[linked])] = group_of[index]
    return [np.flatnonzero(group_of == group).tolist() for group in np.unique(group_of)]


def assign_sides(members: Sequence[Member]) -> list[str]:
    """A member that has a side keeps it. A new one that would link both sides gets neither."""
    sides = [member.side for member in members]
    groups = bursts(members)
    # By content, so that held-out photos come from all through an outing.
    for group in sorted(groups, key=lambda group: zlib.crc32(members[group[0]].signature)):
        known = {sides[index] for index in group} - {None, NEITHER}
        if known:
            side = known.pop() if len(known) == 1 else NEITHER
        else:
            wanted = max(MIN_HELD_OUT, HELD_OUT_SHARE * len(members))
            held = sides.count(HELD_OUT)
            side = HELD_OUT if held < wanted and held + len(group) <= len(members) / 2 else TRAINING
        for index in group:
            sides[index] = sides[index] or side
    return [side or NEITHER for side in sides]
