"""What the teacher makes of the training photos: close-ups with its answers, and missing masks."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
import safetensors.numpy
from numpy.random import Generator

from core.classes import OBSTACLE, SKY, UNKNOWN, WATER, Array, Rgb
from core.files.atomic import write_atomically
from core.photos import encode_png, open_image, read_photo, resize
from core.vision.runtime import ProvenNetwork
from data.augment.props import Props
from data.sets import spots
from data.sets.boxes import Box
from data.sets.spots import Spot
from data.sets.targets import IS_SKY, IS_WATER, TRAINING_SIDE_PX, Sample
from models.teachers import dino
from models.teachers.suspects import boxed_spots, find_suspects, middle_area

LESSON_PX = 72  # A little more than the student sees, so that it can be shown shifted.
PLAINLY_WATER = -2.0  # The teacher's log odds.
BOX_MARGIN_PX = 5
LONGEST_OUTLINED_PX = 200  # In a box that fills its photo, SAM may outline the water.
HORIZON_BAND_PX = 24


@dataclass(frozen=True, eq=False)
class Lessons:
    """One row of each for every close-up."""

    pictures: Array
    labels: Array  # 1 for a thing, 0 for none, NaN where no label says.
    is_on_water: Array  # Nothing is there, so something may be pasted.
    odds: Array  # The teacher's answer.
    summaries: Array  # Of the teacher's features.

    def save(self, path: Path) -> None:
        arrays = {field.name: getattr(self, field.name) for field in fields(self)}
        write_atomically(path, safetensors.numpy.save(arrays))

    @classmethod
    def load(cls, path: Path) -> Lessons:
        return cls(**safetensors.numpy.load_file(path))


@dataclass(frozen=True, eq=False)
class _Shown:
    picture: Rgb
    is_thing: bool | None
    is_on_water: bool = False
    spot: Spot | None = None  # Only for a close-up that shows its spot as it is.


def prepare_lessons(
    network: ProvenNetwork,
    samples: Sequence[Sample],
    boxes: Sequence[Box],
    props: Props,
    *,
    cutouts: Path,
    seed: int,
    report: Callable[[float], None],
) -> Lessons:
    """Also writes the mask of each sample that has none yet."""
    boxes_of: dict[Path, list[Box]] = defaultdict(list)
    for box in boxes:
        boxes_of[box.photo].append(box)
    features_of = dino.Features()
    rows: list[_Shown] = []
    features, photo_numbers, guesses = [], [], {}
    for number, sample in enumerate(samples):
        rgb, target = _read(sample)
        suspects = find_suspects(network, sample, rgb, target)
        if target is None:
            guesses[sample] = suspects.target
        own = [*suspects.spots, *boxed_spots(boxes_of[sample.photo], sample.frame_px or 0)]
        rng = np.random.default_rng([seed, number])
        if shown := [each for spot in own for each in _ways_to_show(rgb, spot, rng, props)]:
            features.append(features_of([each.picture for each in shown]))
            rows += map(_shrunk, shown)
            photo_numbers += [number] * len(shown)
        report((number + 1) / len(samples))

    labels = np.array([row.is_thing for row in rows], np.float32)
    all_features = np.concatenate(features)
    odds = dino.teacher_odds(all_features, labels, np.array(photo_numbers))
    water_spots: dict[Path, list[Spot]] = defaultdict(list)
    for row, answer in zip(rows, odds, strict=True):
        if row.spot and answer < PLAINLY_WATER:
            water_spots[row.spot.photo].append(row.spot)
    for sample, guess in guesses.items():
        _write_mask(sample, guess, water_spots[sample.photo], boxes_of[sample.photo], cutouts)
    return Lessons(
        pictures=np.stack([row.picture for row in rows]),
        labels=labels,
        is_on_water=np.array([row.is_on_water for row in rows]) & (odds < PLAINLY_WATER),
        odds=odds,
        summaries=dino.summaries(all_features),
    )


def _read(sample: Sample) -> tuple[Rgb, Array | None]:
    if sample.mask and sample.mask.exists():
        return sample.read()
    return read_photo(sample.photo, side_px=TRAINING_SIDE_PX), None


def _ways_to_show(rgb: Rgb, spot: Spot, rng: Generator, props: Props) -> Iterator[_Shown]:
    def varied() -> Rgb:
        return spots.varied_close_up(rgb, spot, rng, to_px=dino.SIDE_PX)

    plain = spots.plain_close_up(rgb, spot, to_px=dino.SIDE_PX)
    yield _Shown(plain, spot.is_thing, spot.is_on_water, spot)
    if rng.random() < (0.9 if spot.is_thing else 0.4):
        yield _Shown(spots.through_a_camera(varied(), rng), spot.is_thing, spot.is_on_water)
    if not spot.is_on_water:
        return
    if rng.random() < 0.8 and (pasted := spots.with_thing(varied(), rng, props)) is not None:
        yield _Shown(spots.through_a_camera(pasted, rng), is_thing=True)
    if props.foam and rng.random() < 0.3:
        foamy = spots.with_foam(varied(), rng, props)
        yield _Shown(spots.through_a_camera(foamy, rng), is_thing=False)


def _shrunk(shown: _Shown) -> _Shown:
    picture = resize(shown.picture, (LESSON_PX, LESSON_PX))
    return _Shown(picture, shown.is_thing, shown.is_on_water, shown.spot)


def _write_mask(
    sample: Sample, guess: Array, water_spots: Sequence[Spot], boxes: Sequence[Box], cutouts: Path
) -> None:
    """Water and sky where the earlier model or the teacher is sure, and things as SAM outlined
    them. The rest is unknown."""
    mask = np.full(guess.shape, UNKNOWN, np.uint8)
    mask[guess == IS_WATER], mask[guess == IS_SKY] = WATER, SKY
    for spot in water_spots:
        area = middle_area(spot.centre_xy, spot.side_px)
        is_on_water = (guess[area] == IS_WATER).mean() > 0.2 and not (guess[area] == IS_SKY).any()
        if is_on_water:
            mask[area] = WATER
    for box in boxes:
        rows, columns = (
            slice(max(0, span.start - BOX_MARGIN_PX), span.stop + BOX_MARGIN_PX)
            for span in box.area
        )
        mask[rows, columns] = UNKNOWN
    for box in (box for box in boxes if box.longer_side_px <= LONGEST_OUTLINED_PX):
        with open_image(cutouts / f"{box.name}.png", name=box.name) as cutout:
            mask[box.area][np.asarray(cutout)[..., 3] > 100] = OBSTACLE
    if sample.frame_px is None:
        _close_bare_horizon(mask)
    assert sample.mask
    write_atomically(sample.mask, encode_png(mask))


def _close_bare_horizon(mask: Array) -> None:
    """In place. The earlier model half expects land on any horizon, and the open sea has none."""
    rows = np.arange(len(mask))[:, None]
    last_sky = np.where(mask == SKY, rows, 0).max(axis=0)
    first_water = np.where((mask == WATER) & (rows > last_sky), rows, len(mask)).min(axis=0)
    is_bare = (last_sky > 0) & (first_water - last_sky <= HORIZON_BAND_PX)
    in_band = is_bare & (rows > last_sky) & (rows < first_water)
    middle = (last_sky + first_water) / 2
    mask[in_band & (rows < middle)], mask[in_band & (rows >= middle)] = SKY, WATER
