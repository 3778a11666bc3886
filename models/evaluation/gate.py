"""The prediction test: may a candidate replace the model in use?

Held-out site photos show whether it is better. They cannot show that their own labels are
right, so the rest of the evidence owes nothing to those labels.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from core.checker import LaunchChecker
from core.classes import OBSTACLE, SKY, WATER, Array, Mask
from core.photos import read_photo
from core.reasons import Reason
from core.rules import WHOLE_FRAME
from core.vision.evidence import REFERENCE_PX
from data.formats.cases import cases_from_mask
from data.formats.pairs import Pair
from data.sets.validation import pasted_cases
from data.simulator.dataset import write_frames
from models.evaluation.scoring import Scores, cases_of, score

SIMULATED_FRAMES = 40
FIRST_SEED = 500_000
MAX_PHOTOS = 40
SURE_ODDS = 4.0
MIN_KEPT = 0.7  # A model is sure of some reflections, and unlearning those is the point.
MIN_OBJECTS = 3
# Differences of one or two windows, or a fiftieth of the errors, are noise.
HOLD_SLACK = 0.02
ERROR_SLACK = 1.02


@dataclass(frozen=True)
class Sure:
    """What the model in use is sure is in the way, in one photo."""

    photo: Path
    pixels: Array
    objects: list[Array]  # Those that lie on open water, apart from any shore.


@dataclass(frozen=True)
class Ruling:
    refusals: list[str]
    before: dict[str, Any]
    after: dict[str, Any]


def _mask(checker: LaunchChecker, photo: Path) -> tuple[Array, Array, Mask]:
    evidence = checker.check(read_photo(photo, side_px=REFERENCE_PX), WHOLE_FRAME).evidence
    return evidence.rgb, evidence.cell_odds, evidence.cell_classes


def _sure_of(photo: Path, odds: Array, classes: Mask) -> Sure:
    count, labels, stats, _ = cv2.connectedComponentsWithStats(
        (classes == OBSTACLE).astype(np.uint8)
    )
    pixels = (odds > SURE_ODDS) & (classes == OBSTACLE)
    small = [
        label for label in range(1, count) if stats[label, cv2.CC_STAT_WIDTH] < odds.shape[1] / 4
    ]
    return Sure(
        photo, pixels, [own for label in small if (own := (labels == label) & pixels).sum() >= 6]
    )


def _share_kept(sure: Sequence[Sure], masks: Iterable[Mask]) -> float:
    """Of what was sure, by area or by object, whichever is less."""
    kept_px, objects = 0, []
    for seen, mask in zip(sure, masks, strict=True):
        cells = cv2.resize(mask, seen.pixels.shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT)
        is_kept = ~np.isin(cells, (WATER, SKY))
        kept_px += is_kept[seen.pixels].sum()
        objects += [is_kept[own].any() for own in seen.objects]
    total_px = sum(seen.pixels.sum() for seen in sure)
    by_object = np.mean(objects) + 0.2 if len(objects) >= MIN_OBJECTS else 1
    return float(min(kept_px / total_px if total_px else 1, by_object))


class Gate:
    def __init__(
        self, old: LaunchChecker, training: Sequence[Pair], held_out: Sequence[Pair], scratch: Path
    ) -> None:
        self._held_out = held_out
        self._site_cases = cases_of(held_out)
        everything = [*held_out, *training]
        self._pairs = everything[:: len(everything) // MAX_PHOTOS + 1]
        self._sure = []
        frames = write_frames(scratch / "unseen", count=SIMULATED_FRAMES, first_seed=FIRST_SEED)
        cases = cases_of(frames)
        rng = np.random.default_rng(0)
        for index, pair in enumerate(self._pairs):
            rgb, odds, classes = _mask(old, pair.photo)
            self._sure.append(_sure_of(pair.photo, odds, classes))
            # Objects of our own, pasted where the old model, not the label, sees open water.
            mask = cv2.resize(classes, rgb.shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT)
            windows = cases_from_mask(scratch / f"{index}.jpg", mask, rng, each=2)
            # A window that it would hold anyway cannot show that it caught the object.
            clear = [case for case in windows if not old.check(rgb, case.window).reasons]
            cases += pasted_cases(rgb, mask, clear, rng, sizes_px=(16, 28))
        # A made-up object can come out next to invisible, so a mere doubt does not vouch for it.
        vouched = [
            outcome
            for outcome in score(old, (case for case in cases if not case.is_small)).outcomes
            if not outcome.case.blocked or Reason.OBSTACLE in outcome.reasons
        ]
        self._own_cases = [outcome.case for outcome in vouched]
        self._before = score(old, self._site_cases, held_out), Scores(vouched)

    def label_refusal(self) -> str | None:
        """Known before any training."""
        kept = _share_kept(self._sure, (pair.read(side_px=REFERENCE_PX)[1] for pair in self._pairs))
        if kept >= MIN_KEPT - 0.2:
            return None
        return (
            "The labels call water or sky most of what the model in use is sure is an obstacle. "
            "Look through them in the gallery."
        )

    def rule_on(self, candidate: LaunchChecker) -> Ruling:
        after = (
            score(candidate, self._site_cases, self._held_out),
            score(candidate, self._own_cases),
        )
        refusals = []
        for where, old, new in zip(
            ("held-out photos", "simulated and pasted objects"), self._before, after, strict=True
        ):
            refusals += compare(old, new, where)
        kept = _share_kept(self._sure, (_mask(candidate, seen.photo)[2] for seen in self._sure))
        if kept < MIN_KEPT:
            refusals.append(
                "It no longer sees much of what the model in use is sure is an obstacle."
            )
        return Ruling(refusals, self._before[0].to_json(), after[0].to_json())


def compare(old: Scores, new: Scores, where: str) -> list[str]:
    refusals = []
    missed = [
        now.case.image.name
        for then, now in zip(old.outcomes, new.outcomes, strict=True)
        if now.case.blocked and now.is_wrong and not then.is_wrong
    ]
    if missed:
        refusals.append(
            f"On {where}, it misses {len(missed)} that the model in use caught, "
            f"first in {missed[0]}."
        )
    before, after = old.rates["false_hold"], new.rates["false_hold"]
    if after.count > before.count + HOLD_SLACK * before.total:
        refusals.append(
            f"On {where}, it holds {after.count} clear windows instead of {before.count}."
        )
    errors = [1 - scores.pixel_scores.get("pixel_accuracy", 1) for scores in (old, new)]
    if errors[1] > errors[0] * ERROR_SLACK:
        refusals.append(
            f"On {where}, {errors[1]:.2%} of its pixels are wrong instead of {errors[0]:.2%}."
        )
    return refusals
