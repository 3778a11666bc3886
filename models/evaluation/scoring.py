"""Score a model by launch windows, and by pixels where there are masks."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from core.checker import LaunchChecker
from core.classes import CLASS_NAMES, OBSTACLE, SKY, UNKNOWN, WATER, Array, Rgb
from core.drawing import contact_sheet, draw_overlay, write
from core.judging import judge
from core.photos import read_photo
from core.reasons import Reason
from core.result import CheckResult
from core.rules import WHOLE_FRAME, Rules
from core.vision.evidence import DOUBT, REFERENCE_PX
from core.vision.first_look import FINE_PX
from data.formats.cases import Case, cases_from_mask, read_cases
from data.formats.pairs import Pair, find_pairs, pair_files
from data.sets.partial import PlaceCase, is_partial, overlap, place_cases


@dataclass(frozen=True)
class Rate:
    count: int
    total: int

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval."""
        z, n = 1.96, self.total
        if not n:
            return 0.0, 1.0
        centre = (self.count + z**2 / 2) / (n + z**2)
        half = z * math.sqrt(self.count * (n - self.count) / n + z**2 / 4) / (n + z**2)
        return max(0.0, centre - half), min(1.0, centre + half)

    def __str__(self) -> str:
        if not self.total:
            return "no cases"
        low, high = self.interval
        share = self.count / self.total
        return f"{self.count}/{self.total} = {share:.1%} (95%: {low:.1%} to {high:.1%})"


@dataclass(frozen=True)
class Outcome:
    case: Case
    reasons: list[Reason]
    doubtful_pixels: int

    @property
    def is_wrong(self) -> bool:
        return self.case.blocked != bool(self.reasons)


@dataclass
class Scores:
    outcomes: list[Outcome] = field(default_factory=list)
    # Pixels by true class value (rows) and predicted one (columns).
    confusion: Array = field(default_factory=lambda: np.zeros((5, 5), np.int64))

    @property
    def rates(self) -> dict[str, Rate]:
        groups: dict[str, list[bool]] = {"miss": [], "small_miss": [], "false_hold": []}
        for outcome in self.outcomes:
            case = outcome.case
            name = ("small_miss" if case.is_small else "miss") if case.blocked else "false_hold"
            groups[name].append(outcome.is_wrong)
        return {name: Rate(sum(wrong), len(wrong)) for name, wrong in groups.items()}

    @property
    def pixel_scores(self) -> dict[str, float]:
        """Pixels labelled unknown are left out."""
        known = self.confusion[:UNKNOWN]
        if not known.any():
            return {}
        scores = {"pixel_accuracy": np.trace(known) / known.sum()}
        for value in (OBSTACLE, WATER, SKY):
            if union := known[value].sum() + known[:, value].sum() - known[value, value]:
                scores[f"iou_{CLASS_NAMES[value]}"] = known[value, value] / union
        wrong = known[WATER].sum() + known[:, WATER].sum() - 2 * known[WATER, WATER]
        scores["water_error"] = wrong / known.sum()
        return {name: round(float(score), 5) for name, score in scores.items()}

    def changes_from(self, old: Scores) -> list[Outcome]:
        """The outcomes that were right and are now wrong, or the other way round."""
        pairs = zip(old.outcomes, self.outcomes, strict=True)
        return [now for then, now in pairs if now.is_wrong != then.is_wrong]

    def worst(self, count: int) -> list[Outcome]:
        """Misses, the largest first; then false holds, the most certain first."""
        wrong = [outcome for outcome in self.outcomes if outcome.is_wrong]
        wrong.sort(key=lambda o: (not o.case.blocked, -(o.case.object_size or o.doubtful_pixels)))
        return wrong[:count]

    def to_json(self) -> dict[str, Any]:
        rates = {
            name: {"count": rate.count, "total": rate.total, "interval": rate.interval}
            for name, rate in self.rates.items()
        }
        return rates | self.pixel_scores


def cases_of(pairs: Iterable[Pair]) -> list[Case]:
    """The same windows for a photo every time, whatever else is in the set."""
    cases: list[Case] = []
    for pair in pairs:
        rng = np.random.default_rng(list(pair.photo.stem.encode()))
        mask = pair.read(side_px=REFERENCE_PX)[1]
        if is_partial(mask):
            cases += place_cases(pair.photo, mask)
        else:
            cases += cases_from_mask(pair.photo, mask, rng)
    return cases


def load_test_set(path: Path) -> tuple[list[Case], list[Pair]]:
    """A cases file, with whatever masks lie by its images, or a labelled folder."""
    if not path.is_file():
        pairs = find_pairs(path)
        return cases_of(pairs), pairs
    cases = read_cases(path)
    images = {case.image for case in cases}
    folders = {near for image in images for near in (image.parent, image.parent.parent / "masks")}
    files = [file for folder in folders if folder.is_dir() for file in folder.iterdir()]
    return cases, [pair for pair in pair_files(files) if pair.photo in images]


def check_case(checker: LaunchChecker, rgb: Rgb, case: Case, threshold: int) -> CheckResult:
    rules = Rules(window=case.window, corridor=case.corridor, threshold=threshold)
    result = checker.check_by(rgb, rules, case.survey)
    if not isinstance(case, PlaceCase):
        return result
    doubtful = [thing for thing in result.inspection.things if thing.odds > DOUBT]
    things = [thing for thing in doubtful if overlap(case.place, thing.obstacle)]
    # A person answered for a thing, and not for glare or a smudge.
    return judge(replace(result.inspection, faults=[]), things=things)


def score(
    checker: LaunchChecker, cases: Iterable[Case], pairs: Sequence[Pair] = (), *, threshold: int = 0
) -> Scores:
    scores = Scores()
    by_image: dict[Path, list[Case]] = defaultdict(list)
    for case in cases:
        by_image[case.image].append(case)
    for image, own in by_image.items():
        rgb = read_photo(image, side_px=FINE_PX)
        for case in own:
            result = check_case(checker, rgb, case, threshold)
            scores.outcomes.append(Outcome(case, result.reasons, result.doubtful_pixels))
    for pair in pairs:
        rgb, truth = pair.read(side_px=REFERENCE_PX)
        if is_partial(truth):
            continue  # Its few known pixels were chosen for being hard.
        predicted = checker.check(rgb, WHOLE_FRAME).mask
        scores.confusion += np.bincount((truth * 5 + predicted).ravel(), minlength=25).reshape(5, 5)
    return scores


def draw_worst(checker: LaunchChecker, scores: Scores, *, threshold: int) -> Rgb:
    pictures = []
    for outcome in scores.worst(12):
        case = outcome.case
        rgb = read_photo(case.image, side_px=FINE_PX)
        picture = draw_overlay(check_case(checker, rgb, case, threshold), banner=True)
        write(picture, f"{'MISS' if case.blocked else 'FALSE HOLD'}  {case.image.name}", (8, 56))
        pictures.append(picture)
    return contact_sheet(pictures)
