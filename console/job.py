"""The retraining job as seen from outside its process: start it, follow it, cancel it."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

import filelock
import pydantic

from core.errors import InputError
from core.files.atomic import write_atomically
from core.site.home import Home


class JobStatus(pydantic.BaseModel):
    state: Literal["running", "promoted", "refused", "cancelled", "failed", "interrupted"]
    message: str
    share: float = 0.0
    losses: list[float | None] = []
    version: str | None = None  # The model that it made. Its record has the gate's ruling.


class Job:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._status, self._cancel = home.job / "status.json", home.job / "cancel"

    def _lock(self) -> filelock.BaseFileLock:
        self._home.job.mkdir(parents=True, exist_ok=True)
        return filelock.FileLock(self._home.job / ".lock")

    @contextmanager
    def claimed(self) -> Iterator[None]:
        try:
            held = self._lock().acquire(timeout=1)
        except filelock.Timeout:
            raise InputError("a retraining is already running in this home folder") from None
        with held:
            self._cancel.unlink(missing_ok=True)
            yield

    def is_running(self) -> bool:
        try:
            with self._lock().acquire(timeout=0):
                return False
        except filelock.Timeout:
            return True

    def publish(self, status: JobStatus) -> None:
        write_atomically(self._status, status.model_dump_json().encode())

    def status(self) -> JobStatus | None:
        is_running = self.is_running()
        if not self._status.exists():
            return None
        status = JobStatus.model_validate_json(self._status.read_bytes())
        if status.state == "running" and not is_running:
            status.state = "interrupted"
            status.message = "It was interrupted. Start it again to carry on."
        return status

    def start(self, *, minutes: float) -> subprocess.Popen[bytes]:
        """The same command that a person would run. It outlives the console."""
        command = ["retrain", "--minutes", str(minutes), "--home", str(self._home.root)]
        self._home.job.mkdir(parents=True, exist_ok=True)
        with (self._home.job / "log.txt").open("wb") as log:
            return subprocess.Popen(
                [sys.executable, "-P", "-m", "console", *command],
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def cancel(self) -> None:
        self._cancel.touch()

    def is_cancelled(self) -> bool:
        return self._cancel.exists()
