"""Misses and false holds against the threshold: the calibration that the thesis left open."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.checker import LaunchChecker
from core.errors import InputError
from data.formats.pairs import Pair
from models.evaluation.scoring import Outcome, cases_of, score

THRESHOLDS = (0, 2, 5, 10, 20, 40, 80, 160, 320, 640, 1280)
# A site's photos seldom show a small buoy far out, so they cannot vouch for letting one pass.
HIGHEST_SUGGESTED = 20
MIN_BLOCKED = 10


@dataclass(frozen=True)
class Sweep:
    thresholds: tuple[int, ...]
    misses: list[int]
    false_holds: list[int]
    blocked: int
    clear: int
    suggested: int


def sweep_outcomes(outcomes: Sequence[Outcome]) -> Sweep:
    def holds(outcome: Outcome, threshold: int) -> bool:
        holds_anyway = any(not reason.meaning.depends_on_threshold for reason in outcome.reasons)
        return holds_anyway or outcome.doubtful_pixels > threshold

    blocked = [outcome for outcome in outcomes if outcome.case.blocked]
    clear = [outcome for outcome in outcomes if not outcome.case.blocked]
    misses = [sum(not holds(o, threshold) for o in blocked) for threshold in THRESHOLDS]
    false_holds = [sum(holds(o, threshold) for o in clear) for threshold in THRESHOLDS]
    limit = HIGHEST_SUGGESTED if len(blocked) >= MIN_BLOCKED else 0
    # For a margin, the next higher threshold must miss no more than 0 does.
    allowed = [
        place
        for place, threshold in enumerate(THRESHOLDS)
        if threshold <= limit and misses[place + 1] == misses[0]
    ]
    best = min(allowed or [0], key=false_holds.__getitem__)
    return Sweep(THRESHOLDS, misses, false_holds, len(blocked), len(clear), THRESHOLDS[best])


def sweep_thresholds(checker: LaunchChecker, pairs: Sequence[Pair]) -> Sweep:
    if not (cases := cases_of(pairs)):
        raise InputError(
            "This needs approved photos that show water. Label and approve some first."
        )
    return sweep_outcomes(score(checker, cases).outcomes)
