"""All that one frame shows: the things in it, and what is wrong with the picture or the set-up."""

from dataclasses import dataclass

import numpy as np

from core.classes import Array
from core.corridor.geometry import Geometry
from core.corridor.looks import has_too_few_pixels
from core.corridor.ranging import horizon_is_too_low, in_corridor
from core.reasons import Reason
from core.rules import Rules
from core.vision import picture_checks
from core.vision.evidence import Evidence
from core.vision.findings import Thing, covered_by, in_window

MIN_WATCHED_SHARE = 0.25


@dataclass(frozen=True, kw_only=True, eq=False)
class Inspection:
    rules: Rules
    size_wh: tuple[int, int]
    geometry: Geometry | None
    evidence: Evidence
    watched: Array  # The cells of `evidence` that the picture was judged on.
    things: list[Thing]
    faults: list[Reason]


def way_cells(rules: Rules, geometry: Geometry | None, cells_hw: tuple[int, ...]) -> Array:
    """The window and the corridor's water."""
    way = covered_by((rules.rectangle,) if rules.rectangle else (), cells_hw)
    return way | geometry.footprint(cells_hw) if geometry else way


def inspect(
    evidence: Evidence,
    clarity: Array,
    rules: Rules,
    geometry: Geometry | None,
    *,
    size_wh: tuple[int, int],
) -> Inspection:
    way = way_cells(rules, geometry, evidence.logits.shape)
    watched = way & ~covered_by(rules.ignore, way.shape)
    if unusable := picture_checks.unusable(evidence, clarity, size_wh):
        things, faults = [], [unusable]  # What the networks make of such a picture means nothing.
    else:
        things = _things(evidence, rules, geometry)
        faults = _corridor_faults(evidence, geometry, size_wh) if geometry else []
        if np.count_nonzero(watched) < MIN_WATCHED_SHARE * np.count_nonzero(way):
            faults.append(Reason.NOTHING_WATCHED)
        faults += picture_checks.doubts(evidence, clarity, watched)
    return Inspection(
        rules=rules,
        size_wh=size_wh,
        geometry=geometry,
        evidence=evidence,
        watched=watched,
        things=things,
        faults=faults,
    )


def _things(evidence: Evidence, rules: Rules, geometry: Geometry | None) -> list[Thing]:
    ignored = covered_by(rules.ignore, evidence.shape_hw)
    if geometry is None:
        assert rules.rectangle
        return in_window(evidence, rules.rectangle, ignored)
    window = covered_by((rules.window,) if rules.window else (), evidence.shape_hw)
    return in_corridor(evidence, geometry, ignored=ignored, window=window)


def _corridor_faults(
    evidence: Evidence, geometry: Geometry, size_wh: tuple[int, int]
) -> list[Reason]:
    tests = {
        Reason.CORRIDOR_OUT_OF_VIEW: not geometry.in_view(geometry.corridor.heading_deg),
        Reason.HORIZON_MISMATCH: horizon_is_too_low(evidence, geometry),
        Reason.TOO_SMALL: has_too_few_pixels(geometry, size_wh[0]),
    }
    return [reason for reason, applies in tests.items() if applies]
