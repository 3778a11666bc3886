"""Validation windows cut from the training folders, for choosing checkpoints and thresholds."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from core.photos import encode_jpeg, encode_png, resize
from core.storage import write_atomically
from data import augment
from data.cases import COLUMNS, cases_from_mask
from data.corpus import validation_pairs
from data.masks import resize_mask
from data.pasting import paste_object, read_cutouts
from data.targets import target_of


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
        for index, case in enumerate([case for case in cases if not case.blocked]):
            changed = augment.jitter_colour(rgb, rng)
            area = case.window.slices(mask.shape)
            target = target_of(mask[area])
            size_px = rng.uniform(6, 14)
            if paste_object(changed[area], target, rng, cutouts=cutouts, size_px=size_px):
                pasted = folder / f"{pair.photo.stem}-pasted-{index}.jpg"
                write_atomically(pasted, encode_jpeg(changed, quality=90))
                cases.append(replace(case, image=pasted, blocked=True, object_size=size_px / 960))
        lines += [
            f"{c.image.name},{c.window},{'blocked' if c.blocked else 'clear'},{c.object_size or ''}"
            for c in cases
        ]
    write_atomically(folder / "cases.csv", "\n".join(lines).encode())
    return folder / "cases.csv"
