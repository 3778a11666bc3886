"""Approved labels as files that training and scoring can read."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from core.errors import InputError
from core.photos import encode_png
from data.formats.pairs import Pair
from data.sets.splits import HELD_OUT, MIN_HELD_OUT, TRAINING, Member, assign_sides
from labeling.store import LabelStore, Photo, Status

MIN_LABELS = 12


def split_approved(store: LabelStore) -> None:
    """Gives each approved photo its side, for good, once there are enough for both."""
    photos = store.photos(status=Status.APPROVED)
    if len(photos) < MIN_LABELS:
        raise InputError(
            f"Retraining needs at least {MIN_LABELS} labelled pictures, and there are "
            f"{len(photos)}: approve {MIN_LABELS - len(photos)} more, or answer quick checks."
        )
    sides = assign_sides([Member(photo.signature, photo.taken, photo.side) for photo in photos])
    for side, needed in ((HELD_OUT, MIN_HELD_OUT), (TRAINING, MIN_LABELS // 2)):
        if (lacking := needed - sides.count(side)) > 0:
            raise InputError(
                "The approved photos are too alike to split between training and testing. "
                f"Approve at least {lacking} more, taken at other times or of other views."
            )
    store.set_sides({photo.id: side for photo, side in zip(photos, sides, strict=True)})


@contextmanager
def approved_pairs(store: LabelStore, *, most: int | None = None) -> Iterator[dict[Photo, Pair]]:
    """A copy as of now, which later edits do not disturb."""
    photos = store.photos(status=Status.APPROVED)
    step = len(photos) // most + 1 if most else 1
    pairs = {}
    with tempfile.TemporaryDirectory() as folder:
        for photo in photos[::step]:
            label = store.label(photo.id)
            if label.photo.status == Status.APPROVED:
                stem = f"{Path(photo.name).stem}-{photo.id}"
                pair = Pair(Path(folder, f"{stem}.jpg"), Path(folder, f"{stem}m.png"))
                shutil.copyfile(store.working_path(photo.sha256), pair.photo)
                pair.mask.write_bytes(encode_png(label.mask()))
                pairs[label.photo] = pair
        yield pairs
