"""Batches for retraining: crops of a site's photos, and reminders of other waters."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import cv2
import numpy as np
from numpy.random import Generator

from core.checker import LaunchChecker
from core.classes import UNKNOWN, WATER, Array, Mask, Rgb
from core.rules import WHOLE_FRAME
from core.vision.evidence import REFERENCE_PX, Evidence
from core.vision.findings import pieces, with_margin
from core.vision.first_look import FINE_PX
from core.vision.second_look import FAINT
from data.augment import crops, optics, rehearsal, water
from data.formats.masks import resize_mask
from data.formats.pairs import Pair
from data.sets.batches import Source, draw_sample, stacked
from data.sets.partial import is_partial, place_cases
from data.sets.targets import IS_ANYTHING, Sample, target_of

SITE_CROPS = 7
OTHER_WATER_CROPS = 3
FAR_SHORE_CROPS = 3
FOCUSED_SHARE = 0.65
CUTOUTS, CUTOUTS_A_PHOTO = 400, 20
CACHED_PHOTOS = 60
IS_VOUCHED = 16  # A bit beside those of the target, so that it is cropped along with them.
SURE_ODDS, SURE_RIM_ODDS = 6.0, 2.0


@dataclass(frozen=True, eq=False)
class _Notes:
    guess: Mask  # For each cell, the old model's class where it has no doubt. Else unknown.
    foci: list[tuple[float, float]]  # Where there is most to learn.


class SiteBatches:
    """The first `SITE_CROPS` of a batch are of the site."""

    def __init__(self, site: Sequence[Source], simulated: Source, old: LaunchChecker) -> None:
        self._site, self._simulated, self._old = site, simulated, old
        self._notes = cache(self._take_notes)
        self._read = lru_cache(CACHED_PHOTOS)(self._read_site)
        self._read_simulated = cache(Sample.read)
        rng = np.random.default_rng(0)
        photos = (self._site_photo(rng) for _ in range(CUTOUTS // CUTOUTS_A_PHOTO))
        self._cutouts = [
            rehearsal.textured_cutout(photo, rng)
            for photo in photos
            for _ in range(CUTOUTS_A_PHOTO)
        ]

    def draw(self, rng: Generator) -> tuple[Array, Array, Array, Array]:
        """Pictures, targets, pixel weights, and the pixels that a person has vouched for."""
        on_site, vouched = zip(*(self._site_crop(rng) for _ in range(SITE_CROPS)), strict=True)
        elsewhere = [
            rehearsal.other_water(self._simulated_photo(rng), rng, self._cutouts)
            for _ in range(OTHER_WATER_CROPS)
        ]
        elsewhere += [
            rehearsal.far_shore(
                self._simulated_photo(rng), self._site_photo(rng), rng, self._cutouts
            )
            for _ in range(FAR_SHORE_CROPS)
        ]
        # A site photographed in a breeze would teach that whatever is smooth is sky.
        still = self._simulated_photo(rng) if rng.random() < 0.5 else self._site_photo(rng)
        elsewhere.append(water.still_grey_day(*still, rng))
        by_nobody = [np.zeros_like(vouched[0])] * len(elsewhere)
        return *stacked([*on_site, *elsewhere]), np.stack([*vouched, *by_nobody])

    def _simulated_photo(self, rng: Generator) -> rehearsal.Picture:
        return self._read_simulated(draw_sample([self._simulated], rng))

    def _site_photo(self, rng: Generator) -> rehearsal.Picture:
        rgb, bits = self._read(draw_sample(self._site, rng))
        return rgb, bits & IS_ANYTHING

    def _site_crop(self, rng: Generator) -> tuple[rehearsal.Picture, Array]:
        sample = draw_sample(self._site, rng)
        foci = self._notes(sample).foci
        focus = foci[rng.integers(len(foci))] if foci and rng.random() < FOCUSED_SHARE else None
        rgb, bits = crops.random_crop(*self._read(sample), rng, focus=focus, on_water=0.6)
        if rng.random() < 0.6:
            rgb = optics.jitter_colour(rgb, rng, may_add_haze=False)
        target = bits & IS_ANYTHING
        count = int(rng.choice([0, 3, 6]))
        rgb = rehearsal.with_things(rgb, target, rng, self._cutouts, count=count)
        # Nobody has vouched for a pixel that a pasted thing has changed.
        is_vouched = bits == (target | IS_VOUCHED)
        return (optics.degrade(rgb, rng), target), is_vouched

    def _read_site(self, sample: Sample) -> tuple[Rgb, Array]:
        """What nobody has labelled is guessed, which only tells where things can be pasted."""
        rgb, label = _pair_of(sample).read(side_px=FINE_PX)
        guess = resize_mask(self._notes(sample).guess, label.shape[::-1])
        return rgb, np.where(label == UNKNOWN, target_of(guess), target_of(label) | IS_VOUCHED)

    def _take_notes(self, sample: Sample) -> _Notes:
        rgb, label = _pair_of(sample).read(side_px=REFERENCE_PX)
        seen = self._old.check(rgb, WHOLE_FRAME).evidence
        if not is_partial(label):
            return _Notes(_guess(seen), _false_alarms(seen, label))
        places = [case.place for case in place_cases(sample.photo, label)]
        return _Notes(
            _guess(seen), [((p.left + p.right) / 2, (p.top + p.bottom) / 2) for p in places]
        )


def _pair_of(sample: Sample) -> Pair:
    assert sample.mask
    return Pair(sample.photo, sample.mask)


def _guess(seen: Evidence) -> Mask:
    odds = seen.cell_odds
    _, things = cv2.connectedComponents((odds > 0).view(np.uint8))
    is_sure = np.isin(things, things[odds > SURE_ODDS]) & (odds > SURE_RIM_ODDS)
    return np.where(with_margin(odds > FAINT) & ~is_sure, np.uint8(UNKNOWN), seen.cell_classes)


def _false_alarms(seen: Evidence, label: Mask) -> list[tuple[float, float]]:
    height, width = seen.cell_odds.shape
    is_open = ~with_margin(resize_mask(label, (width, height)) != WATER)
    return [
        (columns.mean() / width, rows.mean() / height)
        for rows, columns in pieces(is_open & (seen.cell_odds > FAINT))
    ]
