"""Validation windows from the cameras that training holds out, for choosing recipes."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from core.classes import OBSTACLE, SKY, UNKNOWN, WATER, Array, Mask, Rgb
from core.files.atomic import write_atomically
from core.obstacles import SMALLEST_OBJECT
from core.photos import encode_jpeg, read_photo, resize
from core.rules import Window
from core.vision.evidence import REFERENCE_PX
from data.augment.pasting import paste_object
from data.augment.props import read_cutouts
from data.formats.cases import COLUMNS, Case, cases_from_mask
from data.formats.masks import resize_mask
from data.sets.boxes import Box, object_boxes
from data.sets.corpus import OBJECTS_FRAME_PX, cutout_files, labelled_samples
from data.sets.splits import is_validation
from data.sets.targets import IS_OBSTACLE, IS_SKY, IS_WATER, Sample, target_of

EDGE_ROWS = 24
BOX_MARGIN = 0.005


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
        assert case.window
        changed, area = rgb.copy(), case.window.slices(mask.shape)
        size_px = rng.uniform(*sizes_px)
        if paste_object(
            changed[area], target_of(mask[area]), rng, cutouts=cutouts, size_px=size_px
        ):
            image = case.image.with_name(f"{case.image.stem}-pasted-{index}.jpg")
            write_atomically(image, encode_jpeg(changed, quality=90))
            blocked.append(Case(image, case.window, True, size_px / mask.shape[1]))
    return blocked


def write_validation_set(root: Path, cutouts: Path, folder: Path) -> Path:
    """Windows on held-out photos: as they are, with held-out things pasted in, and round the
    real things that held-out cameras saw."""
    rng = np.random.default_rng(0)
    things = read_cutouts(cutout_files(root, cutouts, held_out=True))
    cases = []
    for samples in labelled_samples(root).values():
        for sample in (each for each in samples if is_validation(each.photo)):
            cases += _cases_on(sample, things, folder, rng)
    boxes = [box for box in object_boxes(root) if is_validation(box.photo)]
    for photo, own in groupby(boxes, key=lambda box: box.photo):
        cases += _cases_round(photo, list(own), folder)
    lines = [
        f"{c.image.name},{c.window},{'blocked' if c.blocked else 'clear'},{c.object_size or ''}"
        for c in cases
    ]
    header = ",".join([*COLUMNS, "object_size"])
    write_atomically(folder / "cases.csv", "\n".join([header, *lines]).encode())
    return folder / "cases.csv"


def _cases_on(sample: Sample, things: Sequence[Array], folder: Path, rng: Generator) -> list[Case]:
    rgb, target = replace(sample, fat_px=0).read()
    size_wh = (REFERENCE_PX, round(REFERENCE_PX * rgb.shape[0] / rgb.shape[1]))
    mask = np.full(target.shape, UNKNOWN, np.uint8)
    for bits, value in ((IS_OBSTACLE, OBSTACLE), (IS_WATER, WATER), (IS_SKY, SKY)):
        mask[target == bits] = value
    rgb, mask = resize(rgb, size_wh), resize_mask(mask, size_wh)
    photo = folder / f"{sample.photo.stem}.jpg"
    write_atomically(photo, encode_jpeg(rgb, quality=95))
    cases = cases_from_mask(photo, mask, rng)
    return cases + pasted_cases(rgb, mask, cases, rng, sizes_px=(6, 14), cutouts=things)


def _cases_round(photo: Path, boxes: Sequence[Box], folder: Path) -> list[Case]:
    """The photo is a small part of a frame. Mirrored out to a whole one, it has its true scale."""
    rgb = read_photo(photo)
    width, height = OBJECTS_FRAME_PX, OBJECTS_FRAME_PX * 9 // 16
    left, top = (width - rgb.shape[1]) // 2, (height - rgb.shape[0]) // 2
    wide = cv2.copyMakeBorder(rgb, 0, 0, left, left, cv2.BORDER_REFLECT)
    upper, lower = wide[:EDGE_ROWS], wide[-EDGE_ROWS:]
    above = cv2.copyMakeBorder(upper, top, 0, 0, 0, cv2.BORDER_REFLECT)[:top]
    below = cv2.copyMakeBorder(lower, 0, top, 0, 0, cv2.BORDER_REFLECT)[EDGE_ROWS:]
    frame = folder / f"{photo.stem}-frame.jpg"
    write_atomically(frame, encode_jpeg(np.vstack([above, wide, below]), quality=95))
    cases = []
    for box in boxes:
        size = math.sqrt(box.width * box.height) / width
        x, y = left + box.x, top + box.y
        sides = (x / width, y / height, (x + box.width) / width, (y + box.height) / height)
        margins = (-BOX_MARGIN, -BOX_MARGIN, BOX_MARGIN, BOX_MARGIN)
        window = Window(*np.add(sides, margins).round(4).tolist())
        if size >= SMALLEST_OBJECT:
            cases.append(Case(frame, window, True, round(size, 4)))
    return cases
