"""Validation windows cut from the training folders, for choosing checkpoints and thresholds."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.random import Generator

from core.classes import Array, Mask, Rgb
from core.files.atomic import write_atomically
from core.photos import encode_jpeg, encode_png, resize
from data.augment import optics
from data.augment.pasting import paste_object, read_cutouts
from data.formats.cases import COLUMNS, Case, cases_from_mask
from data.formats.masks import resize_mask
from data.sets.corpus import validation_pairs
from data.sets.targets import target_of


def pasted_cases(
    rgb: Rgb,
    mask: Mask,
    cases: Sequence[Case],
    rng: Generator,
    *,
    sizes_px: tuple[float, float],
    cutouts: Sequence[Array] = (),
) -> list[Case]:
    """For each clear case, a blocked one: a copy of the photo, with an object in the window."""
    blocked = []
    for index, case in enumerate(case for case in cases if not case.blocked):
        changed, area = rgb.copy(), case.window.slices(mask.shape)
        size_px = rng.uniform(*sizes_px)
        if paste_object(
            changed[area], target_of(mask[area]), rng, cutouts=cutouts, size_px=size_px
        ):
            image = case.image.with_name(f"{case.image.stem}-pasted-{index}.jpg")
            write_atomically(image, encode_jpeg(changed, quality=90))
            blocked.append(Case(image, case.window, True, size_px / mask.shape[1]))
    return blocked


def write_validation_set(root: Path, folder: Path) -> Path:
    """Held-out photos as they are, and again in other light with one small object pasted in."""
    rng = np.random.default_rng(0)
    cutouts = read_cutouts(root / "train/cutouts")
    lines = [",".join([*COLUMNS, "object_size"])]
    for pair in validation_pairs(root):
        rgb, mask = pair.read()
        size_wh = (960, round(960 * mask.shape[0] / mask.shape[1]))
        rgb, mask = resize(rgb, size_wh), resize_mask(mask, size_wh)
        photo = folder / f"{pair.photo.stem}.jpg"
        write_atomically(photo, encode_jpeg(rgb, quality=95))
        write_atomically(folder / f"{pair.photo.stem}m.png", encode_png(mask))
        cases = cases_from_mask(photo, mask, rng)
        lit = optics.jitter_colour(rgb, rng)
        cases += pasted_cases(lit, mask, cases, rng, sizes_px=(6, 14), cutouts=cutouts)
        lines += [
            f"{c.image.name},{c.window},{'blocked' if c.blocked else 'clear'},{c.object_size or ''}"
            for c in cases
        ]
    write_atomically(folder / "cases.csv", "\n".join(lines).encode())
    return folder / "cases.csv"
