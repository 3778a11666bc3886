"""Messages that wait to be delivered, in order, to each address. They outlive a restart."""

import logging
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import pydantic

from console.alerts import courier
from console.alerts.alarms import End, Start
from console.alerts.faults import Fault
from console.alerts.messages import message_of
from core.clock import now_s
from core.errors import InputError
from core.files.atomic import write_atomically

MAX_WAITING = 200  # For each address. Past that, the oldest are dropped.
RETRY_S = (2, 5, 15, 30, 60, 120, 300)

log = logging.getLogger(__name__)


class _Stored(pydantic.BaseModel):
    format: Literal[1] = 1
    on: dict[Fault, Start] = {}  # So that a restart does not announce them again.
    waiting: dict[str, list[courier.Message]] = {}  # By the address's name.


@dataclass(frozen=True)
class _Failure:
    cause: str
    address: str
    count: int
    retry_s: float


class Outbox:
    """One thread adds. Another calls `deliver`, which alone waits for the disk and the network."""

    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, threading.Lock()
        self._failures: dict[str, _Failure] = {}
        self._addresses: Mapping[str, str] = {}
        self._state = _Stored()
        try:
            self._state = _Stored.model_validate_json(path.read_bytes())
        except FileNotFoundError:
            pass
        except OSError, ValueError:  # New alerts matter more than old ones.
            log.warning("%s cannot be read, so alerts that were waiting are lost.", path)
        self._saved = self._state.model_dump_json()

    @property
    def faults_on(self) -> dict[Fault, Start]:
        with self._lock:
            return dict(self._state.on)

    def address_to(self, addresses: Mapping[str, str], tower: str) -> None:
        """A new address is told of the faults that are on, since it will hear of their end."""
        with self._lock:
            news = [message_of(start, tower) for start in self._state.on.values()]
            waiting = self._state.waiting
            self._state.waiting = {name: waiting.get(name, list(news)) for name in addresses}
            self._addresses = addresses

    def add(self, change: Start | End, tower: str) -> None:
        with self._lock:
            if isinstance(change, Start):
                self._state.on[change.fault] = change
            else:
                del self._state.on[change.start.fault]
            for queue in self._state.waiting.values():
                queue.append(message_of(change, tower))
                del queue[:-MAX_WAITING]

    def problems(self) -> list[str]:
        with self._lock:
            return [
                f"Alerts to {name} are waiting: {failure.cause}."
                for name, failure in self._failures.items()
                if self._state.waiting.get(name)
            ]

    @property
    def is_anyone_told(self) -> bool:
        """Whether there is an address that has had every message."""
        with self._lock:
            return any(not self._state.waiting.get(name) for name in self._addresses)

    def deliver(self) -> None:
        """The oldest message for each address, unless it is too soon to try that one again."""
        self.save()
        for name, address in self._addresses.items():
            with self._lock:
                queue = self._state.waiting.get(name, [])
                message = queue[0] if queue else None
            if message and self._has_sent(name, address, message):
                with self._lock, suppress(ValueError):  # A full queue may have dropped it.
                    queue.remove(message)
                self.save()

    def _has_sent(self, name: str, address: str, message: courier.Message) -> bool:
        earlier = self._failures.get(name)
        if earlier and earlier.address == address and now_s() < earlier.retry_s:
            return False
        try:
            courier.send(address, message)
        except InputError as error:
            count = earlier.count + 1 if earlier else 0
            retry_s = now_s() + RETRY_S[min(count, len(RETRY_S) - 1)]
            with self._lock:
                self._failures[name] = _Failure(str(error), address, count, retry_s)
            return False
        with self._lock:
            self._failures.pop(name, None)
        return True

    def save(self) -> None:
        with self._lock:
            content = self._state.model_dump_json()
        if content != self._saved:
            with suppress(OSError):  # The message that the disk is full must still go out.
                write_atomically(self._path, content.encode(), private=True)
                self._saved = content
