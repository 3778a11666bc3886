"""Approved labels as a MaSTr1325 data set. Photos are encoded afresh, so no EXIF goes along."""

import csv
import io
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from core.errors import InputError
from core.files.archives import safe_name
from core.files.atomic import write_atomically
from core.files.spreadsheet import to_csv
from core.photos import encode_jpeg, encode_png, read_photo, resize
from data.formats.masks import resize_mask
from data.formats.pairs import name_key
from labeling.store import LabelStore, Status

MASTR_WH = (512, 384)
MANIFEST = "labels.csv"
_HEADER = ("image", "mask", "origin")


class _Entry(NamedTuple):
    photo_id: int
    image: str  # The two files, within the export.
    mask: str
    origin: str


def _entries(store: LabelStore, *, full_resolution: bool) -> list[_Entry]:
    photos = store.photos(status=Status.APPROVED)
    if not photos:
        raise InputError("There are no approved labels to export. Approve some in Review.")
    images, masks = (
        kind if full_resolution else f"MaSTr1325_{kind}_512x384" for kind in ("images", "masks")
    )
    entries, taken = [], set()
    for photo in photos:
        name = Path(photo.name)
        while name_key(name) in taken:  # Two phones both have an IMG_0001.
            name = name.with_stem(f"{name.stem}_{photo.id}")
        taken.add(name_key(name))
        files = f"{images}/{name.stem}.jpg", f"{masks}/{name.stem}m.png"
        entries.append(_Entry(photo.id, *files, photo.origin))
    return entries


def _files(
    store: LabelStore, entries: list[_Entry], *, full_resolution: bool
) -> Iterator[tuple[str, bytes]]:
    yield MANIFEST, to_csv(_HEADER, ((each.image, each.mask, each.origin) for each in entries))
    for entry in entries:
        label = store.label(entry.photo_id)
        photo = label.photo
        if full_resolution:
            rgb = read_photo(store.original_path(photo.file))
            mask = label.mask((photo.width, photo.height))
        else:
            rgb = resize(read_photo(store.working_path(photo.sha256), side_px=1024), MASTR_WH)
            mask = resize_mask(label.mask(), MASTR_WH)
        yield entry.image, encode_jpeg(rgb, quality=95)
        yield entry.mask, encode_png(mask)


def export_folder(store: LabelStore, folder: Path, *, full_resolution: bool = False) -> int:
    """An earlier export there is replaced. Nobody else's files are."""
    entries = _entries(store, full_resolution=full_resolution)
    names = [name for entry in entries for name in (entry.image, entry.mask)]
    wanted = {folder / name for name in (MANIFEST, *names)}
    earlier = _earlier_export(folder)
    if clashes := sorted(path for path in wanted - earlier if path.exists()):
        raise InputError(f"{clashes[0]} is there already, from elsewhere; choose another folder")
    for entry in entries:
        store.label(entry.photo_id)  # A damaged label stops the export before it changes anything.
    for path in earlier - wanted:
        path.unlink(missing_ok=True)
    for name, content in _files(store, entries, full_resolution=full_resolution):
        write_atomically(folder / name, content)
    return len(entries)


def _earlier_export(folder: Path) -> set[Path]:
    manifest = folder / MANIFEST
    text = manifest.read_text("utf-8-sig", "replace") if manifest.is_file() else ""
    header, *rows = list(csv.reader(text.splitlines())) or [[]]
    if tuple(header) != _HEADER:
        return set()
    names = (name.partition("/") for row in rows for name in row[:2])
    return {manifest, *(folder / safe_name(inner) / safe_name(file) for inner, _, file in names)}


def export_zip(store: LabelStore, *, full_resolution: bool = False) -> bytes:
    entries = _entries(store, full_resolution=full_resolution)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in _files(store, entries, full_resolution=full_resolution):
            archive.writestr(name, data)
    return content.getvalue()
