"""A ruling as it is kept in a model's record, and then told in a crew's words."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any

from core.rules import Window
from data.formats.cases import Case
from data.sets.partial import PlaceCase
from models.evaluation.counts import COUNTS, count_of
from models.evaluation.gate import ADD_MATERIAL, Ruling
from models.evaluation.scoring import Outcome

EXAMPLES = 4
KEEP_GOING = "Go on answering quick checks. Retrain says when there is enough new material."
WATCH_IT = "Watch Live for a while. If it does worse than the old one, roll back in Models."


@dataclass(frozen=True)
class Measure:
    """A count of errors, or a share of them, so less is better."""

    name: str
    before: float
    after: float
    out_of: int | None = None  # None for a share.

    def words(self, value: float) -> str:
        return f"{value:.2%}" if self.out_of is None else f"{value:g} of {self.out_of}"

    @property
    def change(self) -> str:
        if self.words(self.before) == self.words(self.after):
            return "same"
        return "better" if self.after < self.before else "worse"

    def row(self) -> dict[str, str]:
        before, after = self.words(self.before), self.words(self.after)
        return {"What": self.name, "Old model": before, "New model": after, "Change": self.change}


@dataclass(frozen=True)
class Example:
    """A case on one of the site's own photos, which the two models judge differently."""

    photo: str  # Its checksum.
    window: tuple[float, ...]
    place: tuple[float, ...] | None
    blocked: bool
    is_better: bool

    @property
    def words(self) -> str:
        if self.blocked:
            return "Better: it now sees this" if self.is_better else "Worse: it now misses this"
        return "Better: a needless hold is gone" if self.is_better else "Worse: a new needless hold"

    def case(self, image: Path) -> Case:
        if self.place is None:
            return Case(image, Window(*self.window), self.blocked)
        return PlaceCase(image, Window(*self.window), self.blocked, place=Window(*self.place))


@dataclass(frozen=True)
class Report:
    refusals: list[str]
    measures: list[Measure]
    examples: list[Example]
    next_steps: list[str]

    @classmethod
    def of(cls, gate: Mapping[str, Any]) -> Report:
        """From a record. Those of earlier releases have only refusals and the site's scores."""
        refusals = list(gate.get("refusals", []))
        measures = _measures(gate.get("before"), gate.get("after"), "on your test pictures")
        measures += _measures(gate.get("tests_before"), gate.get("tests_after"), "in simulation")
        examples = [Example(**example) for example in gate.get("examples", [])]
        advice = gate.get("advice", [ADD_MATERIAL]) if refusals else [WATCH_IT, KEEP_GOING]
        return cls(refusals, measures, examples, advice)


def gate_record(ruling: Ruling, checksums: Mapping[Path, str]) -> dict[str, Any]:
    """`checksums` name the photos that were scored."""
    before, after = ruling.before, ruling.after
    changes = after.on_site.changes_from(before.on_site)
    # What got worse comes first, a miss before all, and a photo is shown once.
    changes.sort(key=lambda outcome: (not outcome.is_wrong, not outcome.case.blocked))
    one_a_photo: dict[Path, Outcome] = {}
    for outcome in changes:
        one_a_photo.setdefault(outcome.case.image, outcome)
    return {
        "refusals": [refusal.cause for refusal in ruling.refusals],
        "advice": list(dict.fromkeys(refusal.advice for refusal in ruling.refusals)),
        "before": before.on_site.to_json(),
        "after": after.on_site.to_json(),
        "tests_before": before.on_tests.to_json(),
        "tests_after": after.on_tests.to_json(),
        "examples": [
            vars(_example(outcome, checksums[image]))
            for image, outcome in list(one_a_photo.items())[:EXAMPLES]
        ],
    }


def _example(outcome: Outcome, photo: str) -> Example:
    case = outcome.case
    assert case.window
    place = astuple(case.place) if isinstance(case, PlaceCase) else None
    return Example(photo, astuple(case.window), place, case.blocked, not outcome.is_wrong)


def _measures(before: Any, after: Any, where: str) -> list[Measure]:
    if not before or not after:
        return []
    measures = []
    for name, kinds in COUNTS.items():
        (was, total), (now, _) = count_of(before, kinds), count_of(after, kinds)
        if total:
            measures.append(Measure(f"{name} {where}", was, now, total))
    if "water_error" in after:
        shares = before["water_error"], after["water_error"]
        measures.append(Measure(f"Water marked wrongly {where}", *shares))
    return measures
