"""The folder that holds everything a site owns."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from core.errors import InputError

SHIPPED_MODEL = Path(__file__).parents[1] / "shipped"
SHIPPED = "shipped"


@dataclass(frozen=True)
class Home:
    root: Path

    @classmethod
    def locate(cls, root: Path | str | None = None) -> Home:
        chosen = (
            root or os.environ.get("SAFELAUNCH_HOME") or platformdirs.user_data_dir("safelaunch")
        )
        path = Path(chosen).expanduser().absolute()
        if path.exists() and not path.is_dir():
            raise InputError(f"{path}: the home folder is a file")
        return cls(path)

    @property
    def settings(self) -> Path:
        return self.root / "settings.toml"

    @property
    def earlier_settings(self) -> Path:
        return self.root / "earlier-settings"

    @property
    def last_good_settings(self) -> Path:
        return self.root / "last-good-settings.toml"

    @property
    def alerts(self) -> Path:
        return self.root / "alerts.toml"

    @property
    def waiting_alerts(self) -> Path:
        return self.root / "waiting-alerts.json"

    @property
    def surveys(self) -> Path:
        return self.root / "surveys"

    @property
    def journal(self) -> Path:
        return self.root / "journal.sqlite"

    @property
    def pictures(self) -> Path:
        return self.root / "pictures"

    @property
    def launches(self) -> Path:
        return self.root / "launches"

    @property
    def token(self) -> Path:
        return self.root / "token"

    @property
    def launcher_token(self) -> Path:
        return self.root / "launcher-token"

    @property
    def console_lock(self) -> Path:
        return self.root / "console.lock"

    @property
    def quick_check(self) -> Path:
        return self.root / "quick-check"

    @property
    def labels(self) -> Path:
        return self.root / "labels"

    @property
    def models(self) -> Path:
        return self.root / "models"

    @property
    def model_pointer(self) -> Path:
        return self.models / "in-use.txt"

    @property
    def job(self) -> Path:
        return self.root / "retraining"

    @property
    def flight(self) -> Path:
        return self.root / "flight"

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Held by a running console. The system frees it if the console dies."""
        import filelock  # It loads asyncio, which a plain check has no time for.

        lock = filelock.FileLock(self.console_lock, blocking=False)
        try:
            self.root.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except filelock.Timeout:
            raise InputError(
                f"a console is running on {self.root}; stop it, or choose another --home"
            ) from None
        except OSError:
            pass  # A card that has turned read-only takes no lock, and must not stop the verdict.
        try:
            yield
        finally:
            lock.release()

    def model_folder(self, name: str) -> Path:
        return SHIPPED_MODEL if name == SHIPPED else self.models / name

    def model_in_use(self) -> Path:
        if not self.model_pointer.exists():
            return SHIPPED_MODEL
        return self.model_folder(self.model_pointer.read_text("utf-8", "replace").strip())
