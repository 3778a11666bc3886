"""What one check of one frame gives."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from core.classes import Array, Mask
from core.obstacles import Heading, Obstacle
from core.reasons import ADVICE, Reason, Verdict, verdict_of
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
    rules: Rules
    size_wh: tuple[int, int]
    evidence: Evidence
    watched: Array  # The cells of `evidence` that the picture was judged on.

    @property
    def verdict(self) -> Verdict:
        return verdict_of(self.reasons)

    @property
    def is_seen_clearly(self) -> bool:
        """Whether the picture is good enough to say where the camera points."""
        harmless = {Reason.OBSTACLE, Reason.WEAK_EVIDENCE, Reason.HORIZON_MISMATCH, Reason.NO_SEA}
        return set(self.reasons) <= harmless | {Reason.DEPTH_OBJECTS, Reason.SKY_FOR_WATER}

    @cached_property
    def mask(self) -> Mask:
        """MaSTr1325 values, at the size of the frame that was checked."""
        return self.evidence.mask(self.size_wh)

    @property
    def suggested_heading_deg(self) -> float | None:
        return nearest_clear(self.headings, self.rules)

    def to_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "reasons": self.reasons,
            "advice": [ADVICE[reason] for reason in self.reasons],
            "obstacle_pixels": self.obstacle_pixels,
            "threshold": self.rules.threshold,
            "obstacles": [asdict(obstacle) for obstacle in self.obstacles],
            "suggested_heading_deg": self.suggested_heading_deg,
            "hint": self.hint,
        }


def nearest_clear(headings: list[Heading], rules: Rules) -> float | None:
    chosen = rules.corridor.heading_deg if rules.corridor else 0
    clear = [heading.heading_deg for heading in headings if heading.clear]
    return min(clear, key=lambda degrees: abs(degrees - chosen), default=None)
