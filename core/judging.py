"""The one place where a frame's reasons to hold are put together, for a photo and live alike."""

import math
from collections.abc import Sequence

from core.inspection import Inspection
from core.obstacles import Heading
from core.reasons import Reason
from core.result import CheckResult
from core.vision.evidence import DOUBT
from core.vision.findings import Thing

MAX_OBSTACLES = 50
LAND_HINT = (
    "The default window reaches the horizon, where there seems to be land. Run `safelaunch survey` "
    "(Set up, in the console), or set a window below it with --window."
)


def judge(
    inspection: Inspection, *, things: Sequence[Thing] | None = None, also: Sequence[Reason] = ()
) -> CheckResult:
    """A run of frames can say better than one which `things` count, and `also` what else holds."""
    rules = inspection.rules
    if things is None:
        things = [thing for thing in inspection.things if thing.odds > DOUBT]
    obstacle_pixels = sum(thing.obstacle_px for thing in things)
    doubtful_pixels = sum(thing.doubtful_px for thing in things)

    reasons = [*inspection.faults, *also]
    knows_headings = all(reason.meaning.knows_other_headings for reason in reasons)
    if obstacle_pixels > rules.threshold:
        is_veil = all(thing.is_veil for thing in things if thing.obstacle_px)
        reasons.insert(0, Reason.VIEW_HIDDEN if is_veil else Reason.OBSTACLE)
    elif doubtful_pixels > rules.threshold:
        reasons.append(Reason.WEAK_EVIDENCE)
    # An old picture, or one of somewhere else, says nothing about the way.
    reasons = [reason for reason in reasons if reason.meaning.voids_the_frame] or reasons

    obstacles = [thing.obstacle for thing in things]
    obstacles.sort(key=lambda obstacle: (not obstacle.blocking, obstacle.range_m or math.inf))
    return CheckResult(
        reasons=list(dict.fromkeys(reasons)),
        obstacle_pixels=obstacle_pixels,
        doubtful_pixels=doubtful_pixels,
        obstacles=obstacles[:MAX_OBSTACLES],
        headings=_headings(inspection, things, are_known=knows_headings),
        hint=LAND_HINT if Reason.OBSTACLE in reasons and _is_land(inspection, things) else None,
        inspection=inspection,
    )


def _headings(inspection: Inspection, things: Sequence[Thing], *, are_known: bool) -> list[Heading]:
    if inspection.geometry is None:
        return []
    blocked = frozenset[float]().union(*(thing.blocked_headings for thing in things))
    in_view = inspection.geometry.headings_in_view.tolist()
    return [Heading(degrees, are_known and degrees not in blocked) for degrees in in_view]


def _is_land(inspection: Inspection, things: Sequence[Thing]) -> bool:
    """Whether the default window holds something wide and far."""
    is_default = inspection.rules.window is None and inspection.rules.corridor is None
    if inspection.framing.scenery is not None:
        return False
    boxes = [thing.obstacle for thing in things]
    return is_default and any(box.right - box.left > 0.15 and box.bottom < 0.8 for box in boxes)
