"""What the journal says of one second."""

from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property

from core.reasons import Reason, Verdict


class Use(StrEnum):
    """What became of a second. Each has exactly one of these."""

    SAFE = auto()
    BLOCKED = auto()
    UNSURE = auto()
    NIGHT = auto()
    DOWN = auto()  # The console gave no verdict: it was stopped, hung or without power.


@dataclass(frozen=True, kw_only=True)
class State:
    verdict: Verdict
    reasons: tuple[Reason, ...] = ()
    is_night: bool = False
    live: bool = True  # False for the simulator or a replay.
    model: str = ""
    settings: str = "{}"  # JSON.

    @cached_property
    def main_reason(self) -> Reason | None:
        """An outage first, and last what only comes and goes."""
        return min(
            self.reasons,
            key=lambda reason: (not reason.meaning.is_outage, reason.meaning.flutters),
            default=None,
        )

    @property
    def is_outage(self) -> bool:
        return self.use is Use.UNSURE and any(reason.meaning.is_outage for reason in self.reasons)

    @cached_property
    def use(self) -> Use:
        if self.verdict is not Verdict.UNSURE:
            return Use.SAFE if self.verdict is Verdict.SAFE else Use.BLOCKED
        # Night explains a poor picture. It does not explain a dead camera, or a doubtful speck.
        reason = self.main_reason
        is_explained = reason is not None and not (
            reason.meaning.is_outage or reason.meaning.flutters
        )
        return Use.NIGHT if self.is_night and is_explained else Use.UNSURE

    @cached_property
    def words(self) -> str:
        """Its use, or for an unsure second the reason."""
        reason = self.main_reason
        return reason.words if reason and self.use is Use.UNSURE else self.use.value
