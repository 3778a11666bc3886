"""The folder that holds everything a site owns."""

import os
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
    def locate(cls, root: Path | str | None = None) -> "Home":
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
    def surveys(self) -> Path:
        return self.root / "surveys"

    @property
    def journal(self) -> Path:
        return self.root / "journal.sqlite"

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

    def model_folder(self, name: str) -> Path:
        return SHIPPED_MODEL if name == SHIPPED else self.models / name

    def model_in_use(self) -> Path:
        if not self.model_pointer.exists():
            return SHIPPED_MODEL
        return self.model_folder(self.model_pointer.read_text("utf-8", "replace").strip())
