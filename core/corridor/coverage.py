"""Which metres of a corridor are not watched, and what the camera can be trusted to see."""

import math
from dataclasses import dataclass

import numpy as np

from core.classes import Array
from core.corridor.geometry import Geometry
from core.obstacles import SMALLEST_OBJECT
from core.vision.evidence import REFERENCE_PX

STEPS = 150  # Along the corridor.
LANES = 15
HIDDEN_SHARE = 0.2  # Of the width that is in view.
MAX_RANGE_DOUBT = 0.25


@dataclass(frozen=True)
class Coverage:
    in_view_from_m: float  # Nearer water is under the picture's edge.
    hidden_m: list[tuple[float, float]]  # Stretches beyond that, partly or wholly hidden.
    hidden_share: float  # Of the water in view, by its area in metres.


def coverage(geometry: Geometry, hidden: Array) -> Coverage:
    """`hidden` covers the frame, and is true where nothing would hold a launch."""
    corridor = geometry.corridor
    step_m = corridor.length_m / STEPS
    along_m = (np.arange(STEPS)[:, None] + 0.5) * step_m
    across_m = np.linspace(-0.5, 0.5, LANES) * corridor.width_m
    places = geometry.camera.project(geometry.on_plan(across_m, along_m, corridor.heading_deg))
    in_view = np.asarray(((places >= 0) & (places < 1)).all(axis=-1))
    columns, rows = (places[in_view] * hidden.shape[::-1]).astype(int).T
    is_hidden = np.zeros_like(in_view)
    is_hidden[in_view] = hidden[rows, columns]
    is_poor = is_hidden.sum(axis=1) > HIDDEN_SHARE * in_view.sum(axis=1)
    ends_m = np.flatnonzero(np.diff(is_poor, prepend=False, append=False)) * step_m
    first_step = int(np.argmax(np.append(in_view[:, LANES // 2], True)))
    return Coverage(
        in_view_from_m=round(first_step * step_m),
        hidden_m=[(math.floor(start), math.ceil(end)) for start, end in ends_m.reshape(-1, 2)],
        hidden_share=float(is_hidden.sum() / max(1, int(in_view.sum()))),
    )


def smallest_seen_m(geometry: Geometry) -> float:
    """At the far end, what is at least this far across is found."""
    return SMALLEST_OBJECT / geometry.px_a_metre(geometry.corridor.length_m, 1)


def largest_passed_m(geometry: Geometry, threshold: int) -> float:
    """At the far end, the threshold lets a square of this side pass."""
    return math.sqrt(threshold) / geometry.px_a_metre(geometry.corridor.length_m, REFERENCE_PX)


def mounting_warning(geometry: Geometry) -> str | None:
    corridor = geometry.corridor
    least_m = float(geometry.ranges_m(math.atan2(corridor.camera_height_m, corridor.length_m))[0])
    doubt = corridor.length_m / max(least_m, 0.1) - 1
    if doubt <= MAX_RANGE_DOUBT:
        return None
    return (
        f"The camera is too low for {corridor.length_m:.0f} m: ranges there are uncertain by "
        f"{doubt:.0%}, so things well beyond will hold a launch. Raise it, or shorten the corridor."
    )
