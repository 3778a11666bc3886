"""What one check of one frame gives."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from core.classes import Mask
from core.inspection import Inspection
from core.obstacles import Heading, Obstacle
from core.reasons import Reason, Verdict, verdict_of
from core.rules import Rules
from core.vision.evidence import Evidence


@dataclass(frozen=True, kw_only=True, eq=False)
class CheckResult:
    reasons: list[Reason]
    obstacle_pixels: int
    doubtful_pixels: int  # Includes the obstacle pixels.
    obstacles: list[Obstacle]
    headings: list[Heading]
    hint: str | None
    inspection: Inspection
    approaching: tuple[Obstacle, ...] = ()

    @property
    def verdict(self) -> Verdict:
        return verdict_of(self.reasons)

    @property
    def rules(self) -> Rules:
        return self.inspection.rules

    @property
    def evidence(self) -> Evidence:
        return self.inspection.evidence

    @cached_property
    def mask(self) -> Mask:
        """MaSTr1325 values, at the size of the frame that was checked."""
        return self.evidence.mask(self.inspection.size_wh)

    @property
    def suggested_heading_deg(self) -> float | None:
        return nearest_clear(self.headings, self.rules)

    def to_json(self) -> dict[str, Any]:
        return verdict_json(self.reasons, self.rules, self, self.headings)


def verdict_json(
    reasons: Sequence[Reason], rules: Rules, frame: CheckResult | None, headings: list[Heading]
) -> dict[str, Any]:
    """The fields that a photo's verdict and the live one share. `frame` is None without one."""
    return {
        "verdict": verdict_of(reasons),
        "reasons": list(reasons),
        "advice": [reason.meaning.advice for reason in reasons],
        "obstacle_pixels": frame.obstacle_pixels if frame else 0,
        "threshold": rules.threshold,
        "obstacles": [asdict(obstacle) for obstacle in frame.obstacles] if frame else [],
        "suggested_heading_deg": nearest_clear(headings, rules),
        "hint": frame.hint if frame else None,
    }


def nearest_clear(headings: list[Heading], rules: Rules) -> float | None:
    chosen = rules.corridor.heading_deg if rules.corridor else 0
    clear = [heading.heading_deg for heading in headings if heading.clear]
    return min(clear, key=lambda degrees: abs(degrees - chosen), default=None)
