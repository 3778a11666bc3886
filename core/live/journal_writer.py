"""Writes the live verdict to the journal, from its own thread, so a slow disk delays nothing."""

import json
import threading
import time
from collections import deque

from core.camera.sources import SourceKind, kind_of
from core.clock import now_s
from core.errors import InputError
from core.live.current_verdict import Reading
from core.live.engine import Engine
from core.site.journal import Journal, Period

SAMPLE_S = 0.1
HEARTBEAT_S = 5.0
RECENT_S = 300


class Recorder:
    def __init__(self, engine: Engine) -> None:
        self.error: str | None = None
        # Wall time, verdict and obstacle pixels, once a second.
        self.recent: deque[tuple[float, str, int]] = deque(maxlen=RECENT_S)
        self._engine = engine
        self._changes: deque[tuple[float, Reading]] = deque(maxlen=20)
        self._state: object = None
        self._noting = threading.Lock()
        self._period: int | None = None
        self._written = (time.time(), now_s())
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def start(self) -> None:
        self._engine.listeners.append(self._note)
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join()

    def _note(self) -> None:
        """Called for each frame, so that a verdict that lasts one frame is still on record."""
        with self._noting:
            reading, moment = self._engine.read(), time.time()
            # Reasons may flutter from frame to frame, and each period costs a snapshot.
            reasons = {reason for reason in reading.reasons if not reason.meaning.flutters}
            state = (reading.verdict, reasons, reading.model, reading.settings, reading.live)
            if state != self._state:
                self._state = state
                self._changes.append((moment, reading))
            if not self.recent or int(moment) != int(self.recent[-1][0]):
                pixels = reading.sighting.result.obstacle_pixels if reading.sighting else 0
                self.recent.append((moment, reading.verdict, pixels))

    def _run(self) -> None:
        while not self._stopping.wait(HEARTBEAT_S if self.error else SAMPLE_S):
            self._note()
            if self._changes or now_s() - self._written[1] > HEARTBEAT_S:
                self._write()
        self._write()

    def _write(self) -> None:
        moment, elapsed_s = time.time(), now_s() - self._written[1]
        if abs(moment - self._written[0] - elapsed_s) > 2 or elapsed_s > 4 * HEARTBEAT_S:
            # The date was set, or the machine slept. No period may claim the time between.
            self._period = self._state = None
        self._written = (moment, now_s())
        try:
            journal = Journal(self._engine.home.journal)
            while self._changes:
                started, reading = self._changes.popleft()
                if self._period:
                    journal.extend(self._period, started)
                sighting = reading.sighting
                snapshot = (sighting.frame.jpeg(), sighting.overlay_jpeg) if sighting else None
                self._period = journal.begin(_period_of(reading, started), snapshot)
                journal.trim(reading.settings.journal_cap_mb * 10**6)
            if self._period:
                journal.extend(self._period, moment)
            self.error = None
        except (InputError, OSError) as error:
            self.error = f"History is not being saved: {error}"
            self._period = self._state = None


def _period_of(reading: Reading, started: float) -> Period:
    # A dead camera is still a camera: its hours count against the site's availability.
    live = reading.live if reading.sighting else _is_camera(reading.settings.source)
    settings = json.dumps(reading.settings.public())
    reasons = " ".join(reading.reasons)
    return Period(0, started, started, reading.verdict, reasons, live, reading.model, settings)


def _is_camera(source: str) -> bool:
    try:
        return kind_of(source) not in (SourceKind.SIMULATOR, SourceKind.FOLDER, SourceKind.VIDEO)
    except InputError:
        return False
