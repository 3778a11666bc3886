"""One frame in, one verdict out."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from core.classes import OBSTACLE, UNKNOWN, Array, Rgb
from core.corridor.geometry import Geometry
from core.corridor.ranging import horizon_is_too_low, in_corridor
from core.errors import InputError
from core.obstacles import Heading
from core.reasons import Reason
from core.result import CheckResult
from core.rules import WHOLE_FRAME, Corridor, Rules, Window
from core.site.home import Home
from core.vision import picture_checks
from core.vision.evidence import Evidence
from core.vision.findings import Findings, covered_by, in_window
from core.vision.looks import look
from core.vision.runtime import ProvenNetwork

MIN_WATCHED_SHARE = 0.25
LAND_HINT = (
    "The default window reaches the horizon, where there seems to be land. Set a window below "
    "it (--window, or Calibrate in the console), or a corridor in metres."
)


class LaunchChecker:
    """Checks single frames. One checker can serve several threads."""

    def __init__(self, model: Path | str | None = None) -> None:
        """`model` is a model folder. By default, the one in use in the home folder."""
        self.first_look = ProvenNetwork(Path(model) if model else Home.locate().model_in_use())

    def check(
        self,
        rgb: Rgb,
        window: Window | None = None,
        *,
        threshold: int = 0,
        corridor: Corridor | None = None,
        ignore: tuple[Window, ...] = (),
    ) -> CheckResult:
        rules = Rules(window=window, threshold=threshold, corridor=corridor, ignore=tuple(ignore))
        return self.check_by(rgb, rules)

    def check_by(self, rgb: Rgb, rules: Rules) -> CheckResult:
        if not (isinstance(rgb, np.ndarray) and rgb.dtype == np.uint8 and rgb.shape[2:] == (3,)):
            found = (
                f"{rgb.dtype} {rgb.shape}" if isinstance(rgb, np.ndarray) else type(rgb).__name__
            )
            raise InputError(f"a frame is an RGB uint8 array (height, width, 3), not {found}")
        if not rgb.size:
            raise InputError("the frame is empty")
        # A corridor needs a close look everywhere: at what approaches, and at other headings.
        area = WHOLE_FRAME if rules.corridor or not rules.rectangle else rules.rectangle
        evidence = look(self.first_look, rgb, area, fixed_side_px=self.first_look.fixed_side_px)
        return judge(evidence, rules, size_wh=(rgb.shape[1], rgb.shape[0]))


def judge(evidence: Evidence, rules: Rules, *, size_wh: tuple[int, int]) -> CheckResult:
    cells_hw = evidence.cell_classes.shape
    watched = covered_by((rules.rectangle,) if rules.rectangle else (), cells_hw)
    reasons = []
    findings = None
    if rules.corridor:
        geometry = Geometry(rules.corridor, size_wh[1] / size_wh[0])
        findings = in_corridor(evidence, geometry, rules.ignore)
        watched |= geometry.footprint(cells_hw)
        if not geometry.in_view(rules.corridor.heading_deg):
            reasons.append(Reason.CORRIDOR_OUT_OF_VIEW)
        if horizon_is_too_low(evidence, geometry):
            reasons.append(Reason.HORIZON_MISMATCH)
    if rules.rectangle:
        findings = _merged(findings, in_window(evidence, rules.rectangle, rules.ignore))
    assert findings is not None

    ignored = covered_by(rules.ignore, cells_hw)
    if np.count_nonzero(watched & ~ignored) < MIN_WATCHED_SHARE * np.count_nonzero(watched):
        reasons.append(Reason.NOTHING_WATCHED)
    watched &= ~ignored
    odds = evidence.odds[findings.doubtful]
    obstacle_pixels, doubtful_pixels = int(np.count_nonzero(odds > 0)), len(odds)

    if fault := picture_checks.unusable(evidence, size_wh):
        reasons = [fault]  # What the network makes of such a picture means nothing.
    else:
        reasons += picture_checks.doubts(evidence, watched, ignored)
    if not all(reason.meaning.knows_other_headings for reason in reasons):
        findings.headings = [Heading(heading.heading_deg, False) for heading in findings.headings]
    if not fault and obstacle_pixels > rules.threshold:
        is_veil = _is_mostly_hidden(evidence, findings.doubtful)
        reasons.insert(0, Reason.VIEW_HIDDEN if is_veil else Reason.OBSTACLE)
    elif not fault and doubtful_pixels > rules.threshold:
        reasons.append(Reason.WEAK_EVIDENCE)

    is_default = rules.window is None and rules.corridor is None
    sees_land = any(o.right - o.left > 0.15 and o.bottom < 0.8 for o in findings.obstacles)
    return CheckResult(
        reasons=reasons,
        obstacle_pixels=obstacle_pixels,
        doubtful_pixels=doubtful_pixels,
        obstacles=findings.obstacles,
        headings=findings.headings,
        hint=LAND_HINT if is_default and sees_land and Reason.OBSTACLE in reasons else None,
        rules=rules,
        size_wh=size_wh,
        evidence=evidence,
        watched=watched,
    )


def _is_mostly_hidden(evidence: Evidence, doubtful: Array) -> bool:
    classes = evidence.cell_classes[doubtful[2::4, 2::4]]
    return bool(np.count_nonzero(classes == UNKNOWN) > 10 * np.count_nonzero(classes == OBSTACLE))


def _merged(corridor: Findings | None, window: Findings) -> Findings:
    """What the corridor has measured keeps its range, and blocks if either says so."""
    if corridor is None:
        return window
    corridor.doubtful |= window.doubtful
    corridor.obstacles = [
        replace(o, blocking=o.blocking or any(map(o.touches, window.obstacles)))
        for o in corridor.obstacles
    ]
    return corridor
