"""Watches over a running site, from threads of its own, so that no wait delays a verdict."""

import logging
import shutil
import socket
import threading
import time
from collections.abc import Callable
from dataclasses import replace

from console.alerts.alarms import Alarms, Start
from console.alerts.contacts import Contacts, load_contacts
from console.alerts.faults import Fault, Sample
from console.alerts.health import Health, HealthLog, is_checking
from console.alerts.lifesigns import Heartbeat, Watchdog
from console.alerts.messages import in_one_line
from console.alerts.outbox import Outbox
from core.clock import now_s
from core.errors import InputError
from core.live.current_verdict import Reading
from core.live.engine import Engine
from core.reasons import Reason
from core.site.home import Home

TICK_S = 1.0
LONGEST_TICK_S = 5.0  # A longer pause, such as a suspend, counts as no more than this.
HUNG_AFTER_S = 30.0
MIN_FREE_MB = 200

log = logging.getLogger(__name__)


def free_mb(home: Home) -> float:
    """On the disk that holds the home folder, or will hold it."""
    folder = next(path for path in (home.root, *home.root.parents) if path.exists())
    return shutil.disk_usage(folder).free / 1e6


def _is_aim_proven(reading: Reading) -> bool:
    if reading.sighting is None or Reason.FROZEN in reading.reasons:
        return False
    aim = reading.sighting.result.inspection.framing.aim
    return aim.is_proven and not aim.has_moved


class Alerts:
    """`unsaved` says why records cannot be written, and `problems` all else that Live shows."""

    def __init__(
        self,
        engine: Engine,
        *,
        unsaved: Callable[[], str | None],
        problems: Callable[[], list[str]],
    ) -> None:
        self._engine, self._unsaved, self._site_problems = engine, unsaved, problems
        self._contacts = Contacts()
        self._contacts_problem: str | None = None
        self.outbox = Outbox(engine.home.waiting_alerts)
        self._alarms = Alarms(self.outbox.faults_on)
        self._heartbeat, self._watchdog, self._log = Heartbeat(), Watchdog(), HealthLog()
        self._stepped_s = now_s()
        self._stopping = threading.Event()
        self._threads = [
            threading.Thread(target=self._repeat, args=(job,), daemon=True)
            for job in (self._step_now, self.outbox.deliver, self._beat, self._feed_watchdog)
        ]

    def start(self) -> None:
        self._watchdog.say("READY=1")
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        self._watchdog.say("STOPPING=1")
        self._stopping.set()
        for thread in self._threads:
            thread.join(2)
        self.outbox.save()

    @property
    def tower(self) -> str:
        mqtt = self._engine.settings.mqtt
        return self._contacts.tower or (mqtt.site if mqtt else socket.gethostname())

    @property
    def faults(self) -> list[Start]:
        return list(self.outbox.faults_on.values())

    def health(self) -> Health:
        return Health(self._engine.read(), self.faults, self._site_problems())

    def problems(self) -> list[str]:
        """What keeps alerts from arriving."""
        own = [self._contacts_problem, self._heartbeat.problem]
        return [*filter(None, own), *self.outbox.problems()]

    def _repeat(self, job: Callable[[], None]) -> None:
        while not self._stopping.wait(TICK_S):
            try:
                job()
            except Exception:  # Nobody would hear of it if this thread died.
                log.exception("watching over the tower failed")

    def _step_now(self) -> None:
        elapsed_s, self._stepped_s = now_s() - self._stepped_s, now_s()
        self.step(time.time(), elapsed_s=min(elapsed_s, LONGEST_TICK_S))

    def step(self, moment: float, *, elapsed_s: float) -> None:
        """Looks at the tower once. `moment` is in Unix seconds."""
        self._follow_contacts()
        for change in self._alarms.step(
            self._sample(),
            moment=moment,
            elapsed_s=elapsed_s,
            position=self._engine.settings.position,
            patience=self._contacts.patience,
        ):
            level = logging.ERROR if isinstance(change, Start) else logging.INFO
            log.log(level, "%s", in_one_line(change))
            self.outbox.add(change, self.tower)
        self._log.note(self.health())

    def _follow_contacts(self) -> None:
        """While the file has an error, the last good addresses stay in use."""
        try:
            self._contacts, self._contacts_problem = load_contacts(self._engine.home), None
        except (InputError, OSError) as error:
            self._contacts_problem = f"The alerts' file has an error: {error}"
        else:
            self.outbox.address_to(self._contacts.addresses, self.tower)

    def _sample(self) -> Sample:
        reading = self._engine.read()
        sample = Sample(
            reasons=reading.reasons,
            is_checking=is_checking(reading),
            is_aim_proven=_is_aim_proven(reading),
            detail=reading.detail,
            disk_trouble=self._disk_trouble(),
        )
        # A tower that has lost its settings starts on the simulator, where all looks well.
        if sample.is_checking and not reading.live and self._contacts.is_set_up:
            detail = "It shows no live camera. Choose one in Set up."
            return replace(sample, reasons=(), is_checking=False, detail=detail)
        return sample

    def _disk_trouble(self) -> str | None:
        try:
            left_mb = free_mb(self._engine.home)
        except OSError as error:
            return str(error)
        # A disk that hovers round the limit is one fault, so its end takes more room.
        is_on = Fault.DISK_FULL in self._alarms.on
        needed_mb = MIN_FREE_MB * 1.5 if is_on else MIN_FREE_MB
        return f"Only {left_mb:.0f} MB is free." if left_mb < needed_mb else self._unsaved()

    def _beat(self) -> None:
        """The heartbeat stops when the tower hangs, or has a fault that it can tell nobody of."""
        is_alive = now_s() - min(self._engine.turned_s, self._stepped_s) < HUNG_AFTER_S
        if is_alive and (not self.faults or self.outbox.is_anyone_told):
            contacts = self._contacts
            self._heartbeat.beat(contacts.heartbeat, every_s=contacts.heartbeat_every_s)

    def _feed_watchdog(self) -> None:
        self._watchdog.feed(self._engine.turned_s)
