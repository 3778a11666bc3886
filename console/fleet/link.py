"""Speaks for this site, and listens to the others while the Fleet page is open."""

import logging
import math
import secrets
import threading
import time
from collections.abc import Callable
from contextlib import closing
from typing import Any

from paho.mqtt.client import MQTTMessage

from console.fleet import causes
from console.fleet.board import Board
from console.fleet.cards import ROLL_CALL_S
from console.fleet.connection import Connection, TooLargeError
from console.fleet.pacing import Pacer
from console.fleet.topics import CONNECTING_BYTES, EVERY_SITE, Upkeep, bytes_on_the_wire
from core.camera.sources import is_simulator
from core.clock import now_s
from core.errors import InputError
from core.live.engine import Engine
from core.site.settings import Mqtt

TICK_S = 0.05  # Shorter than a frame, so that every change of verdict is seen.
LINGER_S = 60.0  # After the Fleet page has closed, so that coming back to it needs no wait.
RETRY_S = (0.5, 1, 2, 4, 8, 15, 30, 60, 120)
UNMETERED_RETRY_S = 5
STEADY_S = 120  # After a connection that has lasted this long, the retries start from the first.
SPENT = (
    "This console has used its mobile plan's share for watching other sites, and goes on within an "
    "hour. On a fixed line, turn off Mobile plan under Set up, Fleet link."
)

log = logging.getLogger(__name__)


class FleetLink:
    def __init__(self, engine: Engine, upkeep: Callable[[], Upkeep]) -> None:
        self.board = Board()
        self.pacer: Pacer | None = None
        self._engine, self._upkeep = engine, upkeep
        self._console = secrets.token_urlsafe(4)
        self._problems: list[str] = []
        self._listening_problem: str | None = None
        self._is_listening = False
        self._looked_s = -math.inf
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join(2)

    @property
    def error(self) -> str | None:
        """Why other sites may not see this one."""
        return f"Fleet: {' '.join(self._problems)}" if self._problems else None

    def look(self) -> dict[str, Any]:
        """For the Fleet page. Other sites are listened to only while this is being called."""
        self._looked_s = now_s()
        problems = [*self._problems, *filter(None, [self._listening_problem])]
        return {"problems": problems, "sites": self.board.rows()}

    def _is_in_force(self, settings: Mqtt) -> bool:
        return not self._stopping.is_set() and self._engine.settings.mqtt == settings

    def _run(self) -> None:
        while not self._stopping.is_set():
            if settings := self._engine.settings.mqtt:
                self._keep_connected(settings)
                self.board, self._problems = Board(), []
            else:
                self._stopping.wait(0.5)

    def _keep_connected(self, settings: Mqtt) -> None:
        pacer = self.pacer = Pacer(
            console=self._console, is_metered=settings.metered, upkeep=self._upkeep, now_s=now_s()
        )
        failures, largest_bytes = 0, math.inf
        while self._is_in_force(settings):
            tried_s = now_s()
            try:
                self._converse(settings, pacer, largest_bytes)
            except TooLargeError as error:  # Smaller messages keep the site's card alive.
                self._problems, largest_bytes = [str(error)], error.size * 0.8
            except InputError as error:
                self._problems = [str(error)]
            except Exception:
                log.exception("the fleet link failed")
                self._problems = ["The link to the broker failed, and is being tried again."]
            self._is_listening, self._listening_problem = False, None
            failures = 0 if now_s() - tried_s > STEADY_S else failures + 1
            pause_s = RETRY_S[min(failures, len(RETRY_S) - 1)]
            retry_s = now_s() + (pause_s if settings.metered else min(pause_s, UNMETERED_RETRY_S))
            while now_s() < retry_s and self._is_in_force(settings):
                self._stopping.wait(0.1)

    def _converse(self, settings: Mqtt, pacer: Pacer, largest_bytes: float) -> None:
        def hear(message: MQTTMessage) -> None:
            if self._pays_for_listening:
                pacer.watching.spend(bytes_on_the_wire(len(message.topic) + len(message.payload)))
            self.board.hear(message)

        connection = Connection(settings, hear, console=self._console, largest_bytes=largest_bytes)
        with closing(connection):
            pacer.watching.spend(CONNECTING_BYTES)
            pacer.start_over()
            while self._is_in_force(settings):
                pacer.pass_time(now_s())
                self._follow_the_page(connection, settings, pacer)
                if not connection.is_backed_up:  # Behind a slow link, more would only arrive stale.
                    moment = time.time()
                    reading, is_watched = self._engine.read(), connection.is_watched
                    for post in pacer.due(reading, moment=moment, is_watched=is_watched):
                        connection.send(post)
                connection.listen(TICK_S)
                self._problems = connection.problems()

    @property
    def _pays_for_listening(self) -> bool:
        """A console without a camera stands in an office, and not in a tower."""
        return not is_simulator(self._engine.settings.source)

    def _follow_the_page(self, connection: Connection, settings: Mqtt, pacer: Pacer) -> None:
        is_page_open = now_s() - self._looked_s < LINGER_S
        can_pay = pacer.may_spend(pacer.watching) or not self._pays_for_listening
        should_listen = is_page_open and can_pay
        if should_listen and not self._is_listening:
            self.board.begin_listening()
            connection.subscribe(EVERY_SITE)
        elif self._is_listening and not should_listen:
            connection.unsubscribe(EVERY_SITE)
            self.board = Board()
        self._is_listening = should_listen
        # A broker gives no sign of denying a read, but this site's own pulse fails to come back.
        unheard_s = min(self.board.listened_s, self.board.silent_s(settings.site))
        is_deaf = should_listen and unheard_s > 2 * ROLL_CALL_S and not connection.refusals
        if not can_pay:
            self._listening_problem = SPENT
        else:
            self._listening_problem = causes.NO_READING if is_deaf else None
