"""Keeps the live console's doubtful moments. It only reads from the engine, in its own thread."""

import logging
import math
import threading
import time
from collections import Counter
from functools import cached_property

from core.errors import InputError
from core.live.current_verdict import Sighting
from core.live.engine import Engine
from core.site.home import Home
from core.vision.second_look import SURE
from labeling.quick_check.filming import SHORT_HOLD_S, Film, holding_in
from labeling.quick_check.moments import Kind, Moment, Moments
from labeling.quick_check.spots import Spot, find_spots

SAMPLE_S = 1 / 8  # Between the pictures of a loop.
SEARCH_S = 0.5  # Between searches for a spot.
REREAD_S = 60.0  # Then it sees what has been answered meanwhile.
# The pause after a kind was last kept grows with how many of it wait. That spreads the moments
# over the hours, and keeps the writes to a memory card small.
SHORTEST_PAUSE_S, PAUSE_FOR_EACH_S = 15.0, 90.0
PAUSE_AFTER_ERROR_S = 600.0

log = logging.getLogger(__name__)


class Picker:
    """Chooses which moments to keep, from the frames that it is shown."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._known: list[Moment] = []
        self._film: Film | None = None
        self._filmed_at, self._held_since_s = 0.0, math.inf
        self._read_s = self._searched_s = -math.inf

    @cached_property
    def _moments(self) -> Moments:
        return Moments(self._home)

    def see(self, sighting: Sighting, *, taken: float) -> None:
        """`taken` is the time of day, as `time.time` gives it."""
        rgb, time_s = sighting.frame.rgb, sighting.frame.arrived_s
        is_held = bool(holding_in(sighting.result))
        self._held_since_s = min(self._held_since_s, time_s) if is_held else math.inf
        held_s = max(0.0, time_s - self._held_since_s)
        if self._film is None and (spots := self._new_spots(sighting, taken, held_s)):
            self._film, self._filmed_at = Film(spots, rgb, time_s, held_s=held_s), taken
        if (film := self._film) is None:
            return
        film.see(rgb, sighting.result, time_s)
        if film.is_over:
            self._film = None
            self._keep(film)

    def _new_spots(self, sighting: Sighting, taken: float, held_s: float) -> list[Spot]:
        time_s = sighting.frame.arrived_s
        if time_s - self._searched_s < SEARCH_S:
            return []
        self._searched_s = time_s
        if time_s - self._read_s > REREAD_S:
            self._known, self._read_s = self._moments.all(), time_s
        if not (due := self._kinds_due(taken)):
            return []
        wants_doubts, wants_near_misses = bool(due - {Kind.NEAR_MISS}), Kind.NEAR_MISS in due
        return [
            spot
            for spot in find_spots(sighting.result.inspection)
            if (wants_doubts if spot.is_doubtful else wants_near_misses)
            and (spot.odds < SURE or held_s < SHORT_HOLD_S)
            and not any(moment.is_like(spot) for moment in self._known)
        ]

    def _kinds_due(self, taken: float) -> set[Kind]:
        waiting = Counter(moment.kind for moment in self._known if moment.answer is None)
        last_kept = {moment.kind: moment.taken for moment in self._known}

        def is_due(kind: Kind) -> bool:
            since_s = abs(taken - last_kept.get(kind, -math.inf))  # The clock may be set back.
            return since_s >= SHORTEST_PAUSE_S + PAUSE_FOR_EACH_S * waiting[kind]

        return set(filter(is_due, Kind))

    def _keep(self, film: Film) -> None:
        spots, due = film.spots(), self._kinds_due(self._filmed_at)
        if any(filmed.kind in due for filmed in spots):
            self._moments.add(film.jpeg, spots, taken=self._filmed_at)
            self._known = self._moments.all()


class Collector:
    def __init__(self, engine: Engine) -> None:
        self.error: str | None = None
        self._engine, self._picker = engine, Picker(engine.home)
        self._seen_s: float | None = None
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join()

    def _run(self) -> None:
        while not self._stopping.wait(PAUSE_AFTER_ERROR_S if self.error else SAMPLE_S):
            try:
                self._take_the_newest()
                self.error = None
            except Exception as error:
                if not isinstance(error, InputError | OSError):
                    log.exception("keeping a moment for Quick check failed")
                self.error = f"Moments for Quick check cannot be kept: {error}"
                self._picker = Picker(self._engine.home)

    def _take_the_newest(self) -> None:
        """Only from a real camera: the simulator and recordings would teach another site."""
        sighting = self._engine.read().sighting
        if sighting and sighting.frame.live and sighting.frame.arrived_s != self._seen_s:
            self._seen_s = sighting.frame.arrived_s
            self._picker.see(sighting, taken=time.time())
