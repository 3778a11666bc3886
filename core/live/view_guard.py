"""The guard is always on: without a survey, the view is recorded from the first good frames."""

import math

from core.inspection import Inspection
from core.view.aim import record_view
from core.view.survey import Survey
from core.vision.evidence import Evidence

FRAMES = 5
EVERY_S = 0.3


class ViewGuard:
    def __init__(self, survey: Survey | None) -> None:
        self.survey = survey
        self._frames: list[Evidence] = []
        self._taken_s = -math.inf

    def offer(self, seen: Inspection, time_s: float) -> bool:
        """Whether this frame completed the record."""
        if self.survey or not seen.shows_the_view or time_s - self._taken_s < EVERY_S:
            return False
        self._taken_s = time_s
        alike = [frame for frame in self._frames if frame.shape_hw == seen.evidence.shape_hw]
        self._frames = [*alike, seen.evidence]
        if len(self._frames) < FRAMES:
            return False
        self.survey, self._frames = Survey("", record_view(self._frames)), []
        return True
