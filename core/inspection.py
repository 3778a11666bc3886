"""All that one frame shows: the things in it, and what is wrong with the picture or the set-up."""

from dataclasses import dataclass, replace

from core.classes import Array
from core.corridor.geometry import Geometry
from core.corridor.looks import has_too_few_pixels
from core.corridor.ranging import in_corridor
from core.reasons import Reason
from core.rules import Rules
from core.view.framing import Framing
from core.view.scenery import what_is_new
from core.vision import picture_checks
from core.vision.evidence import Evidence
from core.vision.findings import Thing, covered_by, in_window, is_soft

MOST_HIDDEN_WINDOW, MOST_HIDDEN_CORRIDOR = 0.75, 0.5  # Shares of the way.
ON_THE_HORIZON = 0.01  # Of the frame's height.
WIDE_FAULT = 0.25  # Of the watched cells.


@dataclass(frozen=True, kw_only=True, eq=False)
class Inspection:
    rules: Rules  # As they were set. `framing` has the corridor as this frame sees it.
    framing: Framing
    size_wh: tuple[int, int]
    evidence: Evidence
    watched: Array  # The cells of `evidence` that the picture was judged on.
    things: list[Thing]
    faults: list[Reason]
    doubt: picture_checks.Doubt | None = None  # The one of the faults that has a place.
    is_usable: bool = True  # False if the whole frame is dark, blank or the like.

    @property
    def geometry(self) -> Geometry | None:
        return self.framing.geometry

    @property
    def shows_the_view(self) -> bool:
        return all(fault.meaning.shows_the_view for fault in self.faults)


def inspect(
    evidence: Evidence, clarity: Array, framing: Framing, *, size_wh: tuple[int, int]
) -> Inspection:
    """`clarity` holds the clarity network's logits."""
    watched = framing.way & ~framing.unwatched
    blank = Inspection(
        rules=framing.rules,
        framing=framing,
        size_wh=size_wh,
        evidence=evidence,
        watched=watched,
        things=[],
        faults=[],
    )
    if unusable := picture_checks.unusable(evidence, clarity, size_wh):
        # What the networks make of such a picture means nothing.
        return replace(blank, faults=[unusable], is_usable=False)
    doubt = picture_checks.find_doubt(evidence, clarity, watched)
    faults = _faults_of_the_set_up(framing, size_wh) + ([doubt.reason] if doubt else [])
    if framing.aim.has_moved and not _hides_the_view(doubt, watched):
        faults.append(Reason.CAMERA_MOVED)
    things = _things(evidence, framing)
    return replace(blank, things=things, faults=faults, doubt=doubt)


def _hides_the_view(doubt: picture_checks.Doubt | None, watched: Array) -> bool:
    """Landmarks are lost behind fog or a wide smudge too, and then that is the thing to mend."""
    if doubt is None or doubt.reason.meaning.shows_the_view:
        return False
    return bool(doubt.cells.sum() >= WIDE_FAULT * watched.sum())


def _things(evidence: Evidence, framing: Framing) -> list[Thing]:
    rules, scenery = framing.rules, framing.scenery
    marked = evidence.marked if scenery is None else what_is_new(evidence, scenery)
    ignored = covered_by(rules.ignore, evidence.shape_hw)
    if framing.geometry:
        window = covered_by((rules.window,) if rules.window else (), evidence.shape_hw)
        return in_corridor(
            evidence, marked, framing.geometry, ignored=ignored, window=window, scenery=scenery
        )
    assert rules.rectangle
    things = in_window(evidence, marked & ~ignored, rules.rectangle)
    if scenery is None or not (horizon := framing.surveyed_horizon):
        return things
    # Hills that haze hid from the survey, and clouds.
    return [
        thing
        for thing in things
        if thing.obstacle.bottom > horizon.level + ON_THE_HORIZON or not is_soft(evidence, thing)
    ]


def _faults_of_the_set_up(framing: Framing, size_wh: tuple[int, int]) -> list[Reason]:
    geometry = framing.geometry
    tests = {Reason.OVERHEAD: framing.has_something_overhead}
    if geometry:
        tests |= {
            Reason.CORRIDOR_OUT_OF_VIEW: geometry.corridor.heading_deg
            not in geometry.headings_in_view,
            Reason.HORIZON_MISMATCH: framing.is_horizon_too_low,
            Reason.TOO_SMALL: has_too_few_pixels(geometry, size_wh[0]),
        }
    most_hidden = MOST_HIDDEN_CORRIDOR if geometry else MOST_HIDDEN_WINDOW
    tests[Reason.NOTHING_WATCHED] = framing.hidden_share > most_hidden
    return [reason for reason, applies in tests.items() if applies]
