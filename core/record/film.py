"""Video of launches. The last seconds always wait in memory, ready to be saved."""

import math
import uuid
from collections import deque

from core.classes import Rgb
from core.reasons import Reason
from core.record.reels import Encoder, Reel

BEFORE_S, AFTER_S = 10, 20
FPS = 5
KILOBITS_A_SECOND = 800
REEL_S = 2  # At most this much is lost when the console is killed.
MOST_UNSAVED = 40  # Reels that wait for a full or slow disk: those of two launches.


class Film:
    """Times are those of `core.clock`, so setting the date cuts no launch short.

    Launches that are close in time share their reels. One thread calls everything but `keep`.
    """

    def __init__(self, now_s: float) -> None:
        self.name = uuid.uuid4().hex[:12]  # That clock starts anew, so each run has its own film.
        self.unsaved: deque[Reel] = deque(maxlen=MOST_UNSAVED)
        self._encoder = Encoder(fps=FPS, kilobits_a_second=KILOBITS_A_SECOND)
        self._reel = Reel(now_s, now_s)
        self._waiting: deque[Reel] = deque()
        self._keep_until_s = -math.inf

    def keep(self, launched_s: float) -> None:
        self._keep_until_s = max(self._keep_until_s, launched_s + AFTER_S)

    def add_verdict(self, at_s: float, reasons: tuple[Reason, ...]) -> None:
        self._reel.verdicts.append((round(at_s, 3), list(reasons)))

    def add_picture(self, at_s: float, rgb: Rgb) -> None:
        self._encoder.add(self._reel, rgb, at_s)

    def advance(self, now_s: float) -> None:
        is_new_launch = self._waiting and self._waiting[0].start <= self._keep_until_s
        if is_new_launch or now_s - self._reel.start >= REEL_S:
            self.end_reel(now_s)

    def end_reel(self, now_s: float) -> None:
        ended, self._reel = self._reel, Reel(now_s, now_s)
        ended.end = now_s
        self._reel.verdicts = ended.verdicts[-1:]  # The one in force.
        self._waiting.append(ended)
        if self._waiting[0].start <= self._keep_until_s:
            self.unsaved.append(Reel.joined(self._waiting))
            self._waiting.clear()
        # A little more than is promised, since a request takes a moment to get here.
        while self._waiting and self._waiting[0].end < now_s - BEFORE_S - 1:
            self._waiting.popleft()
