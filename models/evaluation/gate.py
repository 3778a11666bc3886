"""The prediction test: may a candidate replace the model in use?

Held-out site photos show whether it is better. They cannot show that their own labels are
right, so the rest of the evidence owes nothing to those labels.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from core.checker import LaunchChecker
from core.photos import read_photo
from core.reasons import Reason
from core.rules import WHOLE_FRAME
from core.vision.evidence import REFERENCE_PX, Evidence
from data.formats.cases import Case, cases_from_mask
from data.formats.pairs import Pair
from data.sets.validation import pasted_cases
from data.simulator.dataset import write_frames
from models.evaluation.scoring import Scores, cases_of, score
from models.evaluation.sure import Sure, share_kept

SIMULATED_FRAMES = 40
FIRST_SEED = 500_000
MAX_PHOTOS = 40
MIN_KEPT = 0.7  # A model is sure of some reflections, and unlearning those is the point.
MIN_KEPT_BY_LABELS = 0.5
# Differences of one or two windows, or a fiftieth of the errors, are noise.
HOLD_SLACK = 0.02
ERROR_SLACK = 1.02

ON_SITE, ON_TESTS = "On your test pictures", "On simulated waters and pasted objects"
CHECK_LABELS = (
    "Look through the Gallery for a boat, a buoy or a swimmer that is labelled as water, and "
    "correct it. Then retrain."
)
ADD_MATERIAL = (
    "Answer more quick checks, from other days and in other weather. Then retrain, for longer."
)


@dataclass(frozen=True)
class Refusal:
    cause: str
    advice: str


@dataclass(frozen=True)
class Trial:
    """One model's scores."""

    on_site: Scores
    on_tests: Scores


@dataclass(frozen=True)
class Ruling:
    refusals: list[Refusal]
    before: Trial
    after: Trial


def _look_at(checker: LaunchChecker, pair: Pair) -> Evidence:
    return checker.check(read_photo(pair.photo, side_px=REFERENCE_PX), WHOLE_FRAME).evidence


def _with_objects_pasted(
    old: LaunchChecker, seen: Evidence, image: Path, rng: np.random.Generator
) -> list[Case]:
    """Objects of our own, pasted where the old model, not the label, sees open water."""
    size_wh = seen.shape_hw[::-1]
    mask = cv2.resize(seen.cell_classes, size_wh, interpolation=cv2.INTER_NEAREST_EXACT)
    windows = cases_from_mask(image, mask, rng, each=2)
    # A window that it would hold anyway cannot show that it caught the object.
    clear = [case for case in windows if not old.check(seen.rgb, case.window).reasons]
    return pasted_cases(seen.rgb, mask, clear, rng, sizes_px=(16, 28))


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
            seen = _look_at(old, pair)
            self._sure.append(Sure.of(seen.cell_odds, seen.cell_classes))
            cases += _with_objects_pasted(old, seen, scratch / f"{index}.jpg", rng)
        # A made-up object can come out next to invisible, so a mere doubt does not vouch for it.
        vouched = [
            outcome
            for outcome in score(old, (case for case in cases if not case.is_small)).outcomes
            if not outcome.case.blocked or Reason.OBSTACLE in outcome.reasons
        ]
        self._own_cases = [outcome.case for outcome in vouched]
        self._before = Trial(score(old, self._site_cases, held_out), Scores(vouched))

    def label_refusal(self) -> Refusal | None:
        """Known before any training."""
        labels = (pair.read(side_px=REFERENCE_PX)[1] for pair in self._pairs)
        if share_kept(self._sure, labels) >= MIN_KEPT_BY_LABELS:
            return None
        cause = "The labels call water or sky most of what the model in use is sure is an obstacle."
        return Refusal(cause, CHECK_LABELS)

    def rule_on(self, candidate: LaunchChecker) -> Ruling:
        after = Trial(
            score(candidate, self._site_cases, self._held_out), score(candidate, self._own_cases)
        )
        refusals = compare(self._before.on_site, after.on_site, ON_SITE)
        refusals += compare(self._before.on_tests, after.on_tests, ON_TESTS)
        masks = (_look_at(candidate, pair).cell_classes for pair in self._pairs)
        if (kept := share_kept(self._sure, masks)) < MIN_KEPT:
            cause = (
                f"It sees only {kept:.0%} of what the old model is sure is an obstacle, "
                f"and at least {MIN_KEPT:.0%} must stay."
            )
            refusals.append(Refusal(cause, CHECK_LABELS))
        return Ruling(refusals, self._before, after)


def compare(old: Scores, new: Scores, where: str) -> list[Refusal]:
    refusals = []
    missed = sum(now.case.blocked and now.is_wrong for now in new.changes_from(old))
    if missed:
        things = "1 thing" if missed == 1 else f"{missed} things"
        cause = f"{where}, it misses {things} that the old model saw."
        refusals.append(Refusal(cause, CHECK_LABELS))
    before, after = old.rates["false_hold"], new.rates["false_hold"]
    if after.count > before.count + HOLD_SLACK * before.total:
        cause = f"{where}, needless holds rose from {before.count} to {after.count}."
        refusals.append(Refusal(cause, ADD_MATERIAL))
    old_share, new_share = (1 - each.pixel_scores.get("pixel_accuracy", 1) for each in (old, new))
    if new_share > old_share * ERROR_SLACK:
        cause = f"{where}, wrong pixels rose from {old_share:.2%} to {new_share:.2%}."
        refusals.append(Refusal(cause, ADD_MATERIAL))
    return refusals
