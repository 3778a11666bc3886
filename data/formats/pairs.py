"""Pair photos with their masks by name, in every folder layout that we read."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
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


@dataclass
class Pairing:
    pairs: list[Pair] = field(default_factory=list)
    lone_photos: list[Path] = field(default_factory=list)
    lone_masks: list[Path] = field(default_factory=list)


def require_same_shape(rgb: Rgb, mask: Mask, *, name: str) -> None:
    """A mask may have another resolution than its photo, but not other proportions."""
    if abs(mask.shape[1] / mask.shape[0] * rgb.shape[0] / rgb.shape[1] - 1) > 0.01:
        raise InputError(
            f"{name}: the mask is {mask.shape[1]}x{mask.shape[0]}, "
            f"which is not the shape of its photo ({rgb.shape[1]}x{rgb.shape[0]})"
        )


def pair_files(files: Iterable[Path]) -> Pairing:
    groups: dict[Path, list[Path]] = defaultdict(list)
    for path in files:
        folder = path.parent
        if path.suffix.lower() in PHOTO_SUFFIXES and not IMU_FOLDER.fullmatch(folder.name):
            is_half = MASK_FOLDER.fullmatch(folder.name) or IMAGE_FOLDER.fullmatch(folder.name)
            groups[folder.parent if is_half else folder].append(path)
    pairing = Pairing()
    for group in groups.values():
        _pair_group(group, pairing)
    return pairing


def find_pairs(folder: Path) -> list[Pair]:
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    files = list(files_under(folder))
    if legends := [file for file in files if file.name.lower() in FOR_MASKS]:
        raise InputError(
            f"{legends[0]}: these masks have classes of their own; "
            "bring them in with `safelaunch label import`"
        )
    pairs = pair_files(files).pairs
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


def _pair_group(files: list[Path], pairing: Pairing) -> None:
    pngs: dict[str, list[Path]] = defaultdict(list)
    for path in sorted(filter(_is_png, files), key=_in_mask_folder, reverse=True):
        pngs[name_key(path)].append(path)
    taken: set[Path] = set()
    # JPEGs claim their masks first; a PNG that is left over may then be a photo itself.
    for photo in sorted(files, key=lambda path: (_is_png(path), name_key(path))):
        if photo in taken:
            continue
        key = name_key(photo)
        masks = [p for p in pngs[f"{key}m"] + pngs[key] if p != photo and p not in taken]
        if _in_mask_folder(photo):
            continue
        if masks:
            taken.add(masks[0])
            pairing.pairs.append(Pair(photo, masks[0]))
        else:
            pairing.lone_photos.append(photo)
    pairing.lone_masks += [path for path in files if _in_mask_folder(path) and path not in taken]
