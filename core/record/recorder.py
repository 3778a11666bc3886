"""Follows the live verdict, and hands each second, picture and launch to the writer."""

import json
import logging
import threading
import time
from collections import deque
from dataclasses import dataclass
from typing import NamedTuple

from core.camera.sources import SourceKind, kind_of, shown
from core.clock import now_s
from core.errors import InputError
from core.live.clear_spell import LIFETIME_S
from core.live.current_verdict import Reading
from core.live.engine import Engine
from core.reasons import Reason, Verdict
from core.record.film import FPS, Film
from core.record.pictures import Pictures, Sight
from core.record.writer import Writer
from core.site.journal import Note
from core.site.settings import Settings
from core.site.states import State
from core.site.sun import is_night

RECENT_S = 300
CLOCK_JUMP_S = 2
CHECKS_TO_A_PICTURE = 3  # So a slow computer films less, and keeps its time for checking.

log = logging.getLogger(__name__)


class Gravity(NamedTuple):
    """Compared field by field, the first one first."""

    is_unsafe: bool
    has_lasting_reason: bool
    has_reason: bool

    @classmethod
    def of(cls, reading: Reading) -> Gravity:
        is_lasting = any(not reason.meaning.flutters for reason in reading.reasons)
        return cls(reading.verdict is Verdict.UNSAFE, is_lasting, bool(reading.reasons))


class _Setup(NamedTuple):
    """What is worked out once for each new set of settings."""

    settings: Settings
    as_json: str
    is_camera: bool


@dataclass(frozen=True)
class Second:
    """The gravest reading of one second, so a hold that lasts one frame is still on record."""

    number: int
    gravity: Gravity
    state: State
    sight: Sight | None
    obstacle_pixels: int


class Recorder:
    def __init__(self, engine: Engine) -> None:
        # Wall time, verdict and obstacle pixels, once a second.
        self.recent: deque[tuple[int, str, int]] = deque(maxlen=RECENT_S)
        self.pictures, self.film = Pictures(engine.home), Film(now_s())
        self.writer = Writer(engine, self.pictures, self.film)
        self._engine = engine
        self._noting = threading.Lock()
        self._second: Second | None = None
        self._sights: deque[Sight] = deque(maxlen=2)
        self._changes: deque[tuple[float, tuple[Reason, ...]]] = deque(maxlen=1000)
        self._reasons: tuple[Reason, ...] | None = None
        self._noted_s, self._noted_at = now_s(), time.time()
        self._setup: _Setup | None = None
        self._filmed_s = 0.0
        self._film_error: str | None = None
        self._woken, self._is_stopping = threading.Event(), False
        self._thread = threading.Thread(target=self._run, daemon=True)

    @property
    def error(self) -> str | None:
        """A sentence, for as long as something is not being kept."""
        return self.writer.error or self._film_error

    def start(self) -> None:
        self._engine.listeners.append(self._note)
        self.writer.start()
        self._thread.start()

    def stop(self) -> None:
        self._is_stopping = True
        self._woken.set()
        self._thread.join()
        self.writer.stop()

    def keep_video(self, launched_s: float) -> None:
        self.film.keep(launched_s)
        self._woken.set()

    def _note(self) -> None:
        """Called for each frame, from the checking loop, so it does next to nothing."""
        with self._noting:
            reading, moment_s, moment = self._engine.read(), now_s(), time.time()
            self._note_change(reading.reasons, moment_s)
            jump_s = (moment - self._noted_at) - (moment_s - self._noted_s)
            if abs(jump_s) > CLOCK_JUMP_S:
                self.writer.notes.append(Note(moment, "clock", f"{jump_s:.0f}"))
            self._noted_s, self._noted_at = moment_s, moment
            if self._second and self._second.number != int(moment):
                self._end_second()
            gravity = Gravity.of(reading)
            if self._second is None or gravity > self._second.gravity:
                self._second = self._second_of(reading, moment, gravity)

    def _note_change(self, reasons: tuple[Reason, ...], moment_s: float) -> None:
        if moment_s - self._noted_s > LIFETIME_S:  # The console hung, and its verdict expired.
            self._reasons = (Reason.STALE,)
            self._changes.append((self._noted_s + LIFETIME_S, self._reasons))
        if reasons != self._reasons:
            self._reasons = reasons
            self._changes.append((moment_s, reasons))

    def _second_of(self, reading: Reading, moment: float, gravity: Gravity) -> Second:
        settings, sighting = reading.settings, reading.sighting
        if self._setup is None or self._setup.settings is not settings:
            as_json = json.dumps(on_record(settings))
            self._setup = _Setup(settings, as_json, _is_camera(settings.source))
        is_dark = Reason.TOO_DARK in reading.reasons
        state = State(
            verdict=reading.verdict,
            reasons=reading.reasons,
            is_night=is_night(settings.position, moment, looks_dark=is_dark),
            # A dead camera is still a camera: its hours count against the site's availability.
            live=reading.live if sighting else self._setup.is_camera,
            model=reading.model,
            settings=self._setup.as_json,
        )
        sight = Sight.of(sighting, moment, is_dark=is_dark) if sighting else None
        pixels = sighting.result.obstacle_pixels if sighting else 0
        return Second(int(moment), gravity, state, sight, pixels)

    def _end_second(self) -> None:
        if second := self._second:
            self.writer.seconds.append((second.number, second.state))
            self.recent.append((second.number, second.state.verdict, second.obstacle_pixels))
            if second.sight:
                self._sights.append(second.sight)
        self._second = None

    def _run(self) -> None:
        due_s = now_s()
        while not self._is_stopping:
            if not self._woken.wait(max(0, due_s - now_s())):
                due_s = max(due_s + 1 / FPS, now_s())
            self._woken.clear()
            self._step()
        with self._noting:
            self._end_second()
        self._step()
        self.pictures.end_reel()
        self.film.end_reel(now_s())

    def _step(self) -> None:
        self._note()
        while self._changes:
            self.film.add_verdict(*self._changes.popleft())
        self.film.advance(now_s())
        if self.film.unsaved and not self.writer.error:  # After an error it retries by itself.
            self.writer.wake()
        try:
            self._encode(self._engine.read())
        except Exception as error:  # Seconds and verdicts are kept all the same.
            if not self._film_error:
                log.exception("a picture could not be recorded")
            self._film_error = f"Pictures are not being recorded: {error}"

    def _encode(self, reading: Reading) -> None:
        least_gap_s = min(1, max(0.5 / FPS, CHECKS_TO_A_PICTURE * self._engine.check_s))
        sighting = reading.sighting
        if sighting and sighting.frame.arrived_s - self._filmed_s >= least_gap_s:
            self._filmed_s = sighting.frame.arrived_s
            self.film.add_picture(self._filmed_s, sighting.result.evidence.rgb)
        while self._sights:
            self.pictures.add(self._sights.popleft())
            self._film_error = None
        self.pictures.end_reel_if_due(time.time())


def on_record(settings: Settings) -> dict[str, object]:
    """What decides a verdict, and which camera it is about. It holds no password."""
    return settings.public() | {"camera": shown(settings.source)}


def _is_camera(source: str) -> bool:
    try:
        return kind_of(source) not in (SourceKind.SIMULATOR, SourceKind.FOLDER, SourceKind.VIDEO)
    except InputError:
        return False
