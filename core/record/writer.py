"""All of the record's writing, in a thread of its own, so that a slow disk delays nothing."""

import logging
import shutil
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial

from core.clock import now_s
from core.errors import InputError
from core.live.engine import Engine
from core.record.film import Film
from core.record.launches import Launch, Launches
from core.record.pictures import Pictures
from core.site import first_journal
from core.site.journal import Journal, Note
from core.site.states import State

JOURNAL_EVERY_S = 5.0  # A write that failed is tried again as often.
LEAST_FREE_MB = 100  # History's pictures leave this much for launches, labels and settings.

log = logging.getLogger(__name__)


class Writer:
    def __init__(self, engine: Engine, pictures: Pictures, film: Film) -> None:
        self._engine, self._home = engine, engine.home
        self._pictures, self._film, self._store = pictures, film, Launches(engine.home)
        # What waits to be written. A disk that stays full must not fill the memory too.
        self.seconds: deque[tuple[int, State]] = deque(maxlen=6 * 3600)
        self.notes: deque[Note] = deque(maxlen=100)
        self.launches: deque[Launch] = deque(maxlen=2000)
        self.launch_pictures: deque[tuple[str, bytes]] = deque(maxlen=50)
        self._errors: dict[str, str] = {}
        self._journal: Journal | None = None
        self._open_journal = ExitStack()
        self._woken, self._is_stopping = threading.Event(), False
        self._thread = threading.Thread(target=self._run, daemon=True)

    @property
    def error(self) -> str | None:
        errors = dict(self._errors)
        return errors.get("room") or next(iter(errors.values()), None)

    def start(self) -> None:
        self._thread.start()

    def wake(self) -> None:
        self._woken.set()

    def stop(self) -> None:
        self._is_stopping = True
        self.wake()
        self._thread.join()

    def _run(self) -> None:
        due_s = now_s()
        with self._open_journal:
            while not self._is_stopping:
                self._woken.wait(max(0, due_s - now_s()))
                self._woken.clear()
                self._write_launches()
                if now_s() >= due_s:
                    due_s = now_s() + JOURNAL_EVERY_S
                    self._write_history()
            self._write_launches()
            self._write_history()

    def _try(self, subject: str, job: Callable[[], None]) -> bool:
        try:
            job()
        except Exception as error:  # If this thread ended, nothing more would be kept or said.
            if subject not in self._errors and not isinstance(error, InputError | OSError):
                log.exception("the record could not be written")
            self._errors[subject] = f"{subject} not being saved: {error}"
            return False
        self._errors.pop(subject, None)
        return True

    def _write_launches(self) -> None:
        """Video first: a launch's own file has already been jotted down."""
        shelf, store = self._store.shelf(self._film.name), self._store
        self._try("Video of launches is", partial(_drain, self._film.unsaved, shelf.put))
        self._try("Launches are", partial(_drain, self.launches, store.save))
        pictures = partial(_drain, self.launch_pictures, lambda each: store.save_picture(*each))
        self._try("Pictures of launches are", pictures)

    def _write_history(self) -> None:
        if not self._try("History is", self._write_journal):
            self._journal = None
            self._open_journal.close()
        self._try("History's pictures are", self._write_pictures)

    def _write_journal(self) -> None:
        if self._journal is None:
            self._journal = Journal(self._home.journal)
            self._open_journal.enter_context(self._journal.kept_open())
        seconds = [self.seconds.popleft() for _ in range(len(self.seconds))]
        try:
            self._journal.write(dict(seconds))
        except InputError, OSError:
            self.seconds.extendleft(reversed(seconds))
            raise
        _drain(self.notes, self._journal.add_note)

    def _write_pictures(self) -> None:
        free_mb = shutil.disk_usage(self._home.root).free / 1e6
        if free_mb < LEAST_FREE_MB:
            self._errors["room"] = (
                f"The disk is full ({free_mb:.0f} MB free). History keeps no pictures, and "
                "launches may be lost. Free some room."
            )
        else:
            self._errors.pop("room", None)
            _drain(self._pictures.unsaved, self._pictures.shelf.put)
        if not self._engine.settings_error:  # Then the cap in force may not be the user's.
            self._trim(self._engine.settings.journal_cap_mb * 10**6)

    def _trim(self, cap_bytes: int) -> None:
        shelf = self._pictures.shelf
        while self._journal:  # Snapshots of format 1 are older than any reel.
            with self._journal.database.open() as db:
                old_bytes = first_journal.snapshot_bytes(db)
                if not old_bytes or old_bytes + shelf.size_bytes <= cap_bytes:
                    break
                first_journal.drop_oldest_snapshots(db)
        shelf.trim(cap_bytes, now=time.time())


def _drain[T](waiting: deque[T], save: Callable[[T], None]) -> None:
    """What cannot be saved goes on waiting. What comes meanwhile waits for the next round."""
    for _ in range(len(waiting)):
        item = waiting.popleft()
        try:
            save(item)
        except InputError, OSError:
            waiting.appendleft(item)
            raise
