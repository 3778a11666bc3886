"""The one loop: camera, check, monitor. Everyone else only reads from it."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from typing import Any

from core.camera.capture import OPEN_LIMIT_S, CameraError, Capture, Frame, Opener
from core.camera.streams import open_camera
from core.checker import LaunchChecker
from core.clock import now_s, wait_until
from core.corridor.looks import finest_look_px
from core.errors import InputError
from core.live.clear_spell import LIFETIME_S, Monitor
from core.live.current_verdict import Reading, Sighting
from core.live.freeze import FreezeWatch
from core.live.in_force import InForce
from core.live.lateness import MAX_LAG_S, SLOW_GAP_S, Lateness, why_late
from core.live.over_time import SecondOpinion, Watch
from core.live.view_guard import ViewGuard
from core.reasons import Reason
from core.site.home import Home
from core.site.settings import Settings
from core.site.survey_file import save_recorded_view
from core.view.survey import Survey

MAX_FPS = 15.5
HUNG_AFTER_S = 3.0
RECONNECT_AFTER_S = 10.0  # Of a stream that stays late or frozen.
RETRY_S = (0.25, 0.5, 1.0, 2.0, 4.0)
POLL_S = 0.2
SLOW_CHECK_S = 0.4  # Two such checks and the wait for a frame outlast a verdict.
SLOW_COMPUTER = "This computer is slow to check a picture. Give it less other work."

log = logging.getLogger(__name__)


class Engine:
    """See `InForce` for `overrides` and `without_file`."""

    def __init__(
        self,
        home: Home,
        *,
        overrides: dict[str, Any] | None = None,
        without_file: Settings | None = None,
        opener: Opener = open_camera,
        second_opinion: SecondOpinion | None = None,
    ) -> None:
        self._second_opinion = second_opinion
        self._in_force = InForce(home, overrides or {}, without_file)
        self.home, self.opener, self.store = home, opener, self._in_force.store
        self.checker = LaunchChecker(home.model_in_use())
        self.listeners: list[Callable[[], None]] = []
        self.frames_checked = 0
        self.check_s = 0.0
        self.turned_s = now_s()  # When the loop last went round, with or without a camera.
        self.model_error: str | None = None
        self._lock = threading.Lock()
        self._monitor = Monitor(0)
        self._sighting: Sighting | None = None
        self._detail: str | None = None
        self._source: str | None = None
        self._newest: Frame | None = None
        self._start_afresh()
        self._stopping = threading.Event()
        self._threads = [
            threading.Thread(target=job, daemon=True) for job in (self._run, self._follow_home)
        ]

    @property
    def settings(self) -> Settings:
        return self._in_force.settings

    @property
    def settings_error(self) -> str | None:
        return self._in_force.error

    @property
    def revision(self) -> str:
        return self._in_force.revision

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        self._stopping.set()
        for thread in self._threads:
            thread.join()

    def read(self) -> Reading:
        """Expiry happens here, so it does not depend on any thread being alive."""
        with self._lock:
            moment_s, taken_s = now_s(), self._monitor.taken_s
            age_s = None if taken_s is None else moment_s - taken_s
            invalid = self.settings_error
            reasons = (Reason.SETTINGS_INVALID,) if invalid else self._monitor.reasons(moment_s)
            is_too_slow = Reason.STALE in reasons and self.check_s > SLOW_CHECK_S
            return Reading(
                reasons=reasons,
                frame_age_s=age_s,
                sighting=self._sighting if age_s is not None and age_s <= LIFETIME_S else None,
                settings=self.settings,
                model=self.checker.first_look.version,
                detail=invalid or (SLOW_COMPUTER if is_too_slow else self._detail),
            )

    def frame_after(self, moment_s: float) -> Frame:
        """Waits for one that arrived then or later, however late it was."""
        deadline_s = max(moment_s, now_s()) + OPEN_LIMIT_S
        while now_s() < deadline_s:
            frame = self._newest
            if frame and frame.arrived_s >= max(moment_s, now_s() - HUNG_AFTER_S):
                return frame
            time.sleep(0.01)
        raise InputError("The camera sends no pictures.")

    def draft(self) -> tuple[Settings, str]:
        """The settings in force, and the revision to apply changes against."""
        with self._lock:
            return self.settings, self.revision

    def apply(self, settings: Settings, *, revision: str) -> None:
        self._in_force.save(settings, revision=revision)
        self._reload_settings()

    @property
    def survey(self) -> Survey | None:
        """The one in force, or else the view that the guard has recorded."""
        return self._guard.survey

    def overridden(self) -> list[str]:
        return self._in_force.overridden()

    def _wanted_capture(self) -> tuple[str, str | None, int]:
        settings = self.settings
        return settings.source, settings.certificate, finest_look_px(settings.corridor)

    def _start_afresh(self) -> None:
        """What was gathered over time was gathered under other settings."""
        settings = self.settings
        self._monitor.clear_spell_s = settings.clear_spell_s
        if settings.source != self._source:
            self._source = settings.source
            self._freeze, self._lateness = FreezeWatch(), Lateness()
        second_opinion = self._second_opinion if settings.second_opinion else None
        self._watch = Watch(second_opinion, self._freeze)
        self._guard = ViewGuard(self._in_force.survey)

    def forget_lateness(self) -> None:
        """A person has measured the delay that there is now, so lateness counts from here."""
        self._lateness.forget()

    def _reload_settings(self) -> None:
        with self._lock:
            if self._in_force.reload():
                self._start_afresh()
            self._monitor.interrupt(Reason.SETTINGS_CHANGED)
            self._sighting = self._detail = None
        self._notify()

    def _follow_home(self) -> None:
        """Picks up edits to the settings file, and a newly promoted model."""
        tried = self.checker.first_look.folder
        while not self._stopping.wait(POLL_S):
            try:
                if self.store.revision() != self.revision:
                    self._reload_settings()
                if (wanted := self.home.model_in_use()) != tried:
                    tried = wanted
                    # The old model keeps checking until the new one has passed its own test.
                    self.checker, self.model_error = LaunchChecker(wanted), None
            except Exception as error:  # If this thread died, no edit would be seen again.
                self.model_error = str(error)

    def _interrupt(self, reason: Reason, detail: str | None = None) -> None:
        with self._lock:
            self._monitor.interrupt(reason)
            self._sighting, self._detail = None, detail
        self._notify()

    def _notify(self) -> None:
        """Never under the lock: a listener reads, and may wait for another thread that does."""
        for listener in list(self.listeners):
            listener()

    def _run(self) -> None:
        failures = 0
        while not self._stopping.is_set():
            self.turned_s = now_s()
            before = self.frames_checked
            try:
                self._run_camera()
                continue
            except CameraError as error:
                self._interrupt(error.reason, f"The camera {error}.")
            except Exception:
                log.exception("the check failed")
                self._interrupt(Reason.WORKER_CRASHED)
            failures = 0 if self.frames_checked - before > MAX_FPS else failures + 1
            self._stopping.wait(RETRY_S[min(failures, len(RETRY_S) - 1)])

    def _run_camera(self) -> None:
        source, certificate, side_px = wanted = self._wanted_capture()
        lateness, self._newest = self._lateness, None
        lateness.reconnect()
        capture = Capture(source, self.opener, certificate=certificate, side_px=side_px)
        healthy_s = due_s = now_s()
        with closing(capture):
            while not self._stopping.is_set() and self._wanted_capture() == wanted:
                self.turned_s = now_s()
                wait_until(due_s)
                if (frame := self._next_frame(capture)) is None:
                    continue
                due_s = max(due_s + 1 / MAX_FPS, now_s())
                self._take(frame, source, lateness)
                faults = [r for r in self.read().reasons if r.meaning.needs_reconnecting]
                if not (faults and frame.live and lateness.may_mend_by_reconnecting):
                    healthy_s = frame.arrived_s
                elif frame.arrived_s - healthy_s > RECONNECT_AFTER_S:
                    raise CameraError(faults.pop(), "is being connected to again")

    def _next_frame(self, capture: Capture) -> Frame | None:
        try:
            frame = capture.next_frame(POLL_S)
        except InputError as error:
            self._interrupt(Reason.SMEARED, str(error))
            return None
        if frame is None and self._newest and now_s() - self._newest.arrived_s > HUNG_AFTER_S:
            self._interrupt(Reason.CAMERA_HUNG)
        self._newest = frame or self._newest
        return frame

    def _take(self, frame: Frame, source: str, lateness: Lateness) -> None:
        lag_s = lateness.lag_s(frame.timing)
        late_s = lag_s + self.settings.delay_s
        if frame.live and lateness.is_too_slow and lag_s <= MAX_LAG_S:
            self._interrupt(Reason.TOO_SLOW)
        elif lag_s > MAX_LAG_S or late_s >= SLOW_GAP_S:
            self._interrupt(Reason.LAGGING, why_late(frame.timing, late_s))
        else:
            self._check(frame, source, taken_s=frame.arrived_s - late_s)

    def _check(self, frame: Frame, source: str, *, taken_s: float) -> None:
        with self._lock:
            settings, watch, guard = self.settings, self._watch, self._guard
        started_s = now_s()
        seen = self.checker.inspect(frame.rgb, settings, guard.survey)
        if frame.live and guard.offer(seen, frame.arrived_s) and guard.survey:
            with suppress(OSError):  # Then it guards until the console stops.
                save_recorded_view(guard.survey, self.home.surveys, source)
        step = watch.step(seen, frame.arrived_s, size_wh=frame.size_wh)
        with self._lock:
            if watch is not self._watch or settings.source != source:
                return  # It was judged under settings that no longer hold.
            self._monitor.observe(
                taken_s, step.result.reasons, has_seen_motion=step.has_seen_motion
            )
            self._sighting, self._detail = (
                Sighting(frame, step.result, step.forecast, step.has_seen_motion),
                None,
            )
            self.frames_checked += 1
            self.check_s = now_s() - started_s
        self._notify()
