"""One account of the tower's health, which `/api/health` serves and the log follows."""

import logging
import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

from console.alerts.alarms import Start
from console.alerts.messages import in_one_line
from core.live.current_verdict import Reading
from core.reasons import Reason

# A complaint is logged once it has been there this many times in a row, and so is its end.
STEADY_COUNT = 3

log = logging.getLogger(__name__)


def is_checking(reading: Reading) -> bool:
    """Whether frames of the present are being checked under valid settings, whatever they show."""
    is_of_the_past = any(reason.meaning.needs_reconnecting for reason in reading.reasons)
    is_invalid = Reason.SETTINGS_INVALID in reading.reasons
    return reading.sighting is not None and not is_of_the_past and not is_invalid


@dataclass(frozen=True)
class Health:
    reading: Reading
    faults: list[Start]
    problems: list[str]

    @property
    def ok(self) -> bool:
        return is_checking(self.reading) and not self.faults

    def to_json(self) -> dict[str, Any]:
        faults = [
            {"fault": start.fault, "since": round(start.since), "message": in_one_line(start)}
            for start in self.faults
        ]
        return {
            "ok": self.ok,
            "reasons": self.reading.reasons,
            "faults": faults,
            "problems": self.problems,
        }


class HealthLog:
    """Logs what is wrong short of a fault, when it comes and when it goes."""

    def __init__(self) -> None:
        self._logged: dict[str, str] = {}  # Each line, by its gist.
        self._differed: Counter[str] = Counter()

    def note(self, health: Health) -> None:
        lines = list(health.problems)
        if not is_checking(health.reading):
            reasons = ", ".join(reason.words for reason in health.reading.reasons)
            lines.append(f"No frames are being checked: {reasons}.")
        # A complaint whose figure changes, such as the room that is left, is still the same one.
        complaints = {re.sub(r"\d+", "", line): line for line in lines}
        changed = complaints.keys() ^ self._logged.keys()
        self._differed = Counter({gist: self._differed[gist] + 1 for gist in changed})
        for gist in sorted(changed):
            if self._differed[gist] < STEADY_COUNT:
                continue
            del self._differed[gist]
            if gist in complaints:
                self._logged[gist] = complaints[gist]
                log.warning("%s", complaints[gist])
            else:
                log.info("No longer so: %s", self._logged.pop(gist))
