"""Which photo a label is of. A name is not enough: two cameras both have an IMG_0001."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path, PurePath, PureWindowsPath

import numpy as np

from core.errors import InputError
from core.photos import read_photo, resize
from data.formats.pairs import name_key
from labeling.importing.gathering import File
from labeling.importing.sorting import MASK_ENDING, Label

Place = tuple[str, ...]
# Words in a folder's name that say what kind of file it holds, and not which outing it is from.
_KINDS = re.compile(
    r"(images?|imgs?|photos?|jpegimages|masks?|semantic|segmentationclass|annotations?|labels?"
    r"|json|xml|zip)"
)
_UPLOAD_PREFIX = re.compile(r"^[0-9a-f]{8}-")  # Label Studio's.
LIKENESS_WH = (128, 96)
LIKENESS_LEVELS = 16  # How far saving a photo again can move its thumbnail's grey levels.


def place_of(folder: PurePath) -> Place:
    """`day1/images` and `day1/masks` are one place. `day1` and `day2` are two."""
    names = (unicodedata.normalize("NFC", part).casefold() for part in folder.parts)
    words = ([w for w in re.split(r"[\W_]+", name) if not _KINDS.fullmatch(w)] for name in names)
    return tuple(filter(None, (" ".join(each).strip() for each in words)))


def _web_key(path: PurePath) -> str:
    """A name as Label Studio stores an upload: `north bay (1)` becomes `north_bay_1`."""
    return re.sub(r"[^-\w.]", "", name_key(Path(path.name)).replace(" ", "_"))


class Pairer:
    def __init__(self, photos: Iterable[File], labels: Iterable[Label]) -> None:
        self._by_name, self._by_web_name = defaultdict(list), defaultdict(list)
        self._places, self._folders = {}, set()
        for photo in photos:
            self._by_name[name_key(photo.path)].append(photo)
            self._by_web_name[_web_key(photo.path)].append(photo)
            self._places[photo] = place_of(photo.location.parent)
            self._folders.add(photo.location.parent)
        self._stated_folders = defaultdict(set)
        for label in labels:
            self._stated_folders[label.file].add(_stated_path(label).parent)

    def candidates(self, label: Label) -> tuple[list[File], bool]:
        """The photos that it may be of, and whether it is surely of the only one."""
        if label.annotation.is_one_of_many:
            named, sure = self._for_listed(label)
        else:
            named, sure = self._for_single(label)
        if label.annotation.embedded_photo:
            return _same_as(label.annotation.embedded_photo(), sure + named), True
        return sure or named, len(sure) == 1

    def is_misnamed(self, label: Label) -> bool:
        """Whether a file for one photo states another photo's name than its own."""
        stated = Path(_stated_path(label).name)
        is_single = not label.annotation.is_one_of_many
        return is_single and bool(stated.name) and name_key(stated) != name_key(label.file.path)

    def _named(self, stated: PurePath) -> list[File]:
        bare = PurePath(_UPLOAD_PREFIX.sub("", stated.name))
        photos = self._by_name[name_key(Path(stated.name))] or self._by_web_name[_web_key(bare)]
        same_type = [p for p in photos if p.path.suffix.lower() == stated.suffix.lower()]
        # `bay.png` beside `bay.jpg` is another photo. Alone, it is that photo converted.
        taken = {photo.location.parent for photo in same_type}
        return same_type + [photo for photo in photos if photo.location.parent not in taken]

    def _for_listed(self, label: Label) -> tuple[list[File], list[File]]:
        """The photo is in or under the file's own place, in the folders that the file states."""
        stated, home = _stated_path(label), place_of(label.file.location.parent)
        named, stated_place = self._named(stated), place_of(stated.parent)
        agreement = {}
        for photo in named:
            if self._places[photo][: len(home)] == home:
                inner = self._places[photo][len(home) :]
                pairs = list(zip(reversed(inner), reversed(stated_place), strict=False))
                if all(found == wanted for found, wanted in pairs):
                    agreement[photo] = len(pairs)
        best = [photo for photo, length in agreement.items() if length == max(agreement.values())]
        # Whoever names an export and its photos in one go says that they belong together.
        is_vouched_for = label.file.is_given and len(self._stated_folders[label.file]) == 1
        return named, best or (named if is_vouched_for else [])

    def _for_single(self, label: Label) -> tuple[list[File], list[File]]:
        """The photo has the file's own name, and lies beside it or in the same place."""
        folder, stated = label.file.location.parent, _stated_path(label)
        key = name_key(label.file.path)
        keys = {key, MASK_ENDING.sub("", key)} if label.is_mask else {key}
        own = [photo for each in sorted(keys) for photo in self._by_name[each]]
        others = self._named(stated) if stated.name else []
        if stated.name and not self.is_misnamed(label):
            own, others = others, []
        stated_folder = Path(os.path.normpath(folder / stated.parent.as_posix()))
        near = self._near(own, folder, stated_folder, is_mask=label.is_mask)
        # A copied file may still state the photo that it was made for.
        if near and (rivals := self._near(others, folder, stated_folder, is_mask=False)):
            return near + rivals, []
        return own + others, near

    def _near(
        self, photos: list[File], folder: Path, stated_folder: Path, *, is_mask: bool
    ) -> list[File]:
        if found := [p for p in photos if p.location.parent in (folder, stated_folder)]:
            return found
        if folder in self._folders:  # It lies among photos, and its own is missing.
            return []
        home = place_of(folder.parent if is_mask and folder.name.lower() == "water" else folder)
        return [photo for photo in photos if self._places[photo] == home]


def _stated_path(label: Label) -> PurePath:
    return PureWindowsPath(label.annotation.photo_path)  # It reads both kinds of slash.


def _same_as(embedded: bytes, photos: list[File]) -> list[File]:
    """The photo inside a label's file is the one that it was drawn on. This finds its original."""

    def thumbnail(source: Path | bytes) -> np.ndarray:
        rgb = read_photo(source, name="the photo inside it", side_px=4 * LIKENESS_WH[0])
        return np.asarray(resize(rgb, LIKENESS_WH).mean(axis=2))

    wanted = thumbnail(embedded)
    for photo in dict.fromkeys(photos):
        try:
            if np.abs(thumbnail(photo.path) - wanted).max() <= LIKENESS_LEVELS:
                return [photo]
        except InputError:
            continue  # It is named when it is imported.
    return []
