"""Pair photos with their masks by name, in every folder layout that we read."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from core.classes import Mask, Rgb
from core.errors import InputError
from core.photos import PHOTO_SUFFIXES, files_under, read_photo
from data.formats.annotations.legends import FOR_MASKS
from data.formats.masks import read_mask, resize_mask

MASK_FOLDER = re.compile(r"(masks?|water|mastr1325_masks.*)", re.IGNORECASE)
IMU_FOLDER = re.compile(r"(imus?|mastr1325_imus.*)", re.IGNORECASE)
IMAGE_FOLDER = re.compile(r"(images?|mastr1325_images.*)", re.IGNORECASE)


@dataclass(frozen=True)
class Pair:
    photo: Path
    mask: Path

    def read(self, *, side_px: int | None = None) -> tuple[Rgb, Mask]:
        rgb = read_photo(self.photo, side_px=side_px)
        mask = read_mask(self.mask)
        require_same_shape(rgb, mask, name=str(self.mask))
        return rgb, resize_mask(mask, (rgb.shape[1], rgb.shape[0]))


def require_same_shape(rgb: Rgb, mask: Mask, *, name: str) -> None:
    """A mask may have another resolution than its photo, but not other proportions."""
    if abs(mask.shape[1] / mask.shape[0] * rgb.shape[0] / rgb.shape[1] - 1) > 0.01:
        raise InputError(
            f"{name}: the mask is {mask.shape[1]}x{mask.shape[0]}, "
            f"which is not the shape of its photo ({rgb.shape[1]}x{rgb.shape[0]})"
        )


def pair_files(files: Iterable[Path]) -> list[Pair]:
    groups: dict[Path, list[Path]] = defaultdict(list)
    for path in files:
        folder = path.parent
        if path.suffix.lower() in PHOTO_SUFFIXES and not IMU_FOLDER.fullmatch(folder.name):
            is_half = MASK_FOLDER.fullmatch(folder.name) or IMAGE_FOLDER.fullmatch(folder.name)
            groups[folder.parent if is_half else folder].append(path)
    return [pair for group in groups.values() for pair in _pairs_in(group)]


def find_pairs(folder: Path) -> list[Pair]:
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    files = list(files_under(folder))
    if legends := [file for file in files if file.name.lower() in FOR_MASKS]:
        raise InputError(
            f"{legends[0]}: these masks have classes of their own; "
            "bring them in with `safelaunch label import`"
        )
    pairs = pair_files(files)
    if not pairs:
        raise InputError(
            f"{folder}: no photo with a mask (STEM.jpg with STEMm.png or STEM.png, "
            "side by side or in images/ and masks/)"
        )
    return pairs


def name_key(path: Path) -> str:
    """The stem as people mean it: letter case and how a system spells å do not count."""
    return unicodedata.normalize("NFC", path.stem).casefold()


def _is_png(path: Path) -> bool:
    return path.suffix.lower() == ".png"


def _in_mask_folder(path: Path) -> bool:
    return _is_png(path) and bool(MASK_FOLDER.fullmatch(path.parent.name))


def _pairs_in(files: list[Path]) -> list[Pair]:
    pngs: dict[str, list[Path]] = defaultdict(list)
    for path in filter(_is_png, files):
        pngs[name_key(path)].append(path)

    def masks_for(photo: Path) -> list[Path]:
        key = name_key(photo)
        masks = [mask for mask in pngs[f"{key}m"] + pngs[key] if mask != photo]
        return list(filter(_in_mask_folder, masks)) or masks

    photos = [path for path in files if not _in_mask_folder(path)]
    photos.sort(key=lambda path: (_is_png(path), name_key(path)))
    mask_of: dict[Path, Path] = {}
    taken: set[Path] = set()
    # JPEGs choose first, since a PNG is a photo only if it is left over. Of those, the one with
    # least choice goes first: `10m.png` is of `10m.jpg` if `10.jpg` has a `10.png`.
    for photo in sorted(photos, key=lambda path: (_is_png(path), len(masks_for(path)))):
        free = [mask for mask in masks_for(photo) if mask not in taken]
        if free and photo not in taken:
            mask_of[photo] = free[0]
            taken.add(free[0])
    return [Pair(photo, mask_of[photo]) for photo in photos if photo in mask_of]
