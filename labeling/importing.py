"""Files, folders and zips into the store. What is wrong is named, and the rest goes in."""

import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from core.classes import Mask
from core.errors import InputError
from core.files.archives import MAX_MEMBER_MB, unpack
from core.photos import PHOTO_SUFFIXES, files_under
from data.formats.annotations import Annotation, read_annotations
from data.formats.masks import read_mask
from data.formats.pairs import name_key, pair_files
from labeling.intake import Intake, Receipt

_BRUSH_PNG = re.compile(r"task-\d+-annotation-\d+-by-.*\.png")


@dataclass(frozen=True)
class _Item:
    photo: Path | bytes
    name: str
    read_mask: Callable[..., Mask] | None = None
    mask_name: str = ""


def import_paths(
    intake: Intake, paths: Iterable[Path], *, approved: bool = False, root: Path | None = None
) -> Iterator[Receipt]:
    """Messages name files relative to `root`. Only labels that came along can be `approved`."""
    with tempfile.TemporaryDirectory(dir=intake.store.folder, prefix=".unpacking-") as scratch:
        aliases = {str(root) + "/": ""} if root else {}
        files: list[Path] = []

        def shown(path: Path) -> str:
            text = str(path)
            for prefix, alias in aliases.items():
                text = text.replace(prefix, alias, 1) if text.startswith(prefix) else text
            return text

        for path in paths:
            if not path.exists():
                yield _error(f"{shown(path)}: no such file or folder")
                continue
            for file in files_under(path) if path.is_dir() else [path]:
                if file.suffix.lower() == ".zip":
                    folder = Path(scratch, str(len(aliases)), "files")
                    folder.mkdir(parents=True)
                    aliases[str(folder)] = shown(file)
                    try:
                        yield from map(_error, unpack(file, folder, name=shown(file)))
                    except InputError as error:
                        yield _error(error)
                    files += files_under(folder)
                elif file == path and file.suffix.lower() not in {*PHOTO_SUFFIXES, ".json"}:
                    yield from _take(intake, _Item(file, shown(file)), approved=False)
                else:
                    files.append(file)
        for item in _plan(files, shown):
            yield from (
                [item] if isinstance(item, Receipt) else _take(intake, item, approved=approved)
            )


def summary(receipts: Sequence[Receipt]) -> str:
    counts = Counter(receipt.outcome for receipt in receipts)
    return (
        f"{counts['added']} added to the labelling queue, "
        f"{counts['labelled']} imported with labels, "
        f"{counts['duplicate']} duplicates skipped, {counts['error']} problems."
    )


def _error(error: InputError | str) -> Receipt:
    return Receipt("", "error", str(error))


def _plan(files: list[Path], shown: Callable[[Path], str]) -> Iterator[_Item | Receipt]:
    if brushes := {file for file in files if _BRUSH_PNG.fullmatch(file.name)}:
        first = shown(min(brushes))
        yield _error(f"{first}: Label Studio's PNGs do not name their photos; export as JSON")
    pairing = pair_files(file for file in files if file not in brushes)
    for pair in pairing.pairs:
        yield _Item(pair.photo, shown(pair.photo), partial(read_mask, pair.mask), shown(pair.mask))
    waiting: dict[str, list[Path]] = defaultdict(list)
    for photo in pairing.lone_photos:
        if _is_a_mask(photo):
            pairing.lone_masks.append(photo)
        else:
            waiting[name_key(photo)].append(photo)
    for mask in pairing.lone_masks:
        yield _error(f"{shown(mask)}: a mask with no photo of that name")
    for file in files:
        if file.suffix.lower() == ".json":
            try:
                for annotation in read_annotations(file, name=shown(file)):
                    yield _match(annotation, file, waiting, shown)
            except InputError as error:
                yield _error(error)
    for photos in waiting.values():
        yield from (_Item(photo, shown(photo)) for photo in photos)


def _is_a_mask(path: Path) -> bool:
    try:
        return path.suffix.lower() == ".png" and read_mask(path).size > 0
    except InputError:
        return False


def _match(
    annotation: Annotation, file: Path, waiting: dict[str, list[Path]], shown: Callable[[Path], str]
) -> _Item | Receipt:
    wanted = annotation.photo_names[0]
    name = f"{shown(file)} ({wanted})"
    for key in (name_key(Path(photo_name)) for photo_name in annotation.photo_names):
        photos = [photo for photo in waiting[key] if photo.parent == file.parent] or waiting[key]
        if len(photos) > 1:
            return _error(f"{name}: several photos have that name; import one folder at a time")
        if photos:
            photo = photos[0]
            waiting[key].remove(photo)
            return _Item(photo, shown(photo), annotation.mask, name)
    if annotation.embedded_photo:
        return _Item(annotation.embedded_photo, wanted, annotation.mask, name)
    return _error(f"{name}: labels with no photo of that name; import them together")


def _take(intake: Intake, item: _Item, *, approved: bool) -> Iterator[Receipt]:
    try:
        if isinstance(item.photo, Path) and item.photo.stat().st_size > MAX_MEMBER_MB * 1e6:
            raise InputError(f"{item.name}: larger than the limit of {MAX_MEMBER_MB} MB")
        content = item.photo if isinstance(item.photo, bytes) else item.photo.read_bytes()
    except (InputError, OSError) as error:
        yield _error(str(error))
        return
    add = partial(intake.add, content, name=item.name)
    failure = ""
    if item.read_mask:
        try:
            mask = item.read_mask(name=item.mask_name)
            yield add(mask=mask, mask_name=item.mask_name, approved=approved)
            return
        except InputError as error:
            failure = str(error)
            yield _error(error)
    try:
        yield add()
    except InputError as error:
        if str(error) != failure:
            yield _error(error)
