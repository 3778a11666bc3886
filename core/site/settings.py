"""A site's settings, as readable TOML, with every earlier version kept."""

import hashlib
import re
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any, ClassVar

import tomli_w

from core.camera.sources import SIMULATOR
from core.errors import InputError, require_between
from core.files.atomic import locked, write_atomically
from core.files.toml import MAX_FILE_BYTES, read_table, validated
from core.rules import Rules
from core.site.home import Home
from core.site.sun import Position
from core.site.survey_file import load_survey
from core.view.survey import Survey

SETTINGS_FORMAT = 2
NO_FILE = "none"  # The revision of settings that have never been saved.


@dataclass(frozen=True, kw_only=True)
class Mqtt:
    host: str
    site: str
    port: int | None = None  # 1883, or 8883 with TLS.
    username: str | None = None
    password: str | None = field(default=None, repr=False)
    tls: bool = False
    ca_file: str | None = None
    ca_certificate: str | None = field(default=None, repr=False)  # The same, as PEM text.
    metered: bool = True  # The link is paid for by the byte, so it is used sparingly.

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[^/+#\x00-\x1f]{1,60}", self.site):
            raise InputError("site needs 1 to 60 characters, without / + or #")
        if not self.host.strip():
            raise InputError("host is empty")
        if re.search(r"[/@\s]", self.host):
            raise InputError("host must be a name or a number alone, such as broker.example")
        if (self.ca_file or self.ca_certificate) and not self.tls:
            raise InputError("a CA certificate is only used with tls = true")
        require_between("port", self.port_in_use, 1, 65535)

    @property
    def port_in_use(self) -> int:
        usual = 8883 if self.tls else 1883
        return usual if self.port is None else self.port


@dataclass(frozen=True, kw_only=True)
class Settings(Rules):
    __pydantic_config__: ClassVar[dict[str, Any]] = {
        "extra": "forbid",
        "allow_inf_nan": False,
        "arbitrary_types_allowed": True,
    }

    source: str = field(default=SIMULATOR, repr=False)  # It may hold a password.
    certificate: str | None = field(default=None, repr=False)  # The camera's own, in PEM.
    delay_s: float = 0.0  # How late its pictures are at best.
    clear_spell_s: float = 2.0
    second_opinion: bool = False
    journal_cap_mb: int = 1000
    mqtt: Mqtt | None = None
    position: Position | None = None
    survey: Survey | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        require_between("clear_spell_s", self.clear_spell_s, 0, 60)
        require_between("delay_s", self.delay_s, 0, 60)
        require_between("journal_cap_mb", self.journal_cap_mb, 1, 100_000)

    def public(self) -> dict[str, Any]:
        """What decides a verdict, fit to be shown or exported."""
        shown = (
            "window",
            "corridor",
            "threshold",
            "ignore",
            "clear_spell_s",
            "delay_s",
            "second_opinion",
            "survey",
        )
        return {key: value for key, value in _plain(self).items() if key in shown}


class SettingsConflictError(InputError):
    """Someone else has saved since these settings were read."""


def _plain(settings: Settings) -> dict[str, Any]:
    table = asdict(
        replace(settings, survey=None),
        dict_factory=lambda items: {key: value for key, value in items if value is not None},
    )
    if survey := settings.survey:
        table["survey"] = {"name": survey.name, "accepted": list(survey.accepted)}
    return table


def to_toml(settings: Settings) -> bytes:
    return tomli_w.dumps({"format": SETTINGS_FORMAT, **_plain(settings)}).encode()


def from_toml(content: bytes, *, name: Path | str, surveys: Path | None) -> Settings:
    """`surveys` is the folder of the survey that the settings may name. None leaves that out."""
    table = read_table(content, name=name)
    if not table:
        raise InputError(f"{name}: is empty; restore it, or delete it to start from the defaults")
    if (version := table.pop("format", 1)) not in (1, SETTINGS_FORMAT):
        raise InputError(f"{name}: format {version!r} is not one that this safelaunch reads")
    if version == 1:
        table.pop("aim", None)  # The console's own record of the view, which it now makes anew.
    named = table.pop("survey", None)
    survey = _survey_in(named, name, surveys) if named is not None and surveys else None
    if type(table.get("source")) is int:
        table["source"] = str(table["source"])  # A USB camera's number.
    return replace(validated(Settings, table, name=name), survey=survey)


def _survey_in(table: object, name: Path | str, surveys: Path) -> Survey:
    match table:
        case {"name": str(file), "accepted": [*numbers], **others} if (
            not others and file.isalnum() and all(type(number) is int for number in numbers)
        ):
            return replace(load_survey(surveys / f"{file}.zip"), accepted=tuple(numbers))
    raise InputError(f"{name}: survey: needs a name and a list of accepted numbers; survey again")


class SettingsStore:
    def __init__(self, home: Home) -> None:
        self._home = home

    def _content(self) -> bytes | None:
        if not self._home.settings.exists():
            return None
        with self._home.settings.open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)

    def revision(self) -> str:
        return _revision_of(self._content())

    def load(self) -> tuple[Settings, str]:
        """The settings, and the revision to give back when saving."""
        content = self._content()
        settings = Settings() if content is None else self.parse(content, self._home.settings)
        return settings, _revision_of(content)

    def parse(self, content: bytes, path: Path) -> Settings:
        return from_toml(content, name=path, surveys=self._home.surveys)

    def load_for_a_new_survey(self) -> tuple[Settings, str]:
        """As `load`, but a survey that is missing or damaged is left out."""
        try:
            return self.load()
        except InputError:
            content = self._content() or b""
            return from_toml(content, name=self._home.settings, surveys=None), _revision_of(content)

    def keep_as_good(self, settings: Settings) -> None:
        """For the day when the file has a typo, or is gone."""
        path, content = self._home.last_good_settings, to_toml(settings)
        if not path.exists() or path.read_bytes() != content:
            write_atomically(path, content, private=True)

    def last_good(self) -> Settings:
        """Of those that a console has run on, or that were saved. Otherwise the defaults."""
        with suppress(InputError, OSError):
            if self._home.settings.exists():
                return self.load_for_a_new_survey()[0]
        for path in (self._home.last_good_settings, *self.earlier()):
            with suppress(InputError, OSError):
                return self.parse(path.read_bytes(), path)
        return Settings()

    def save(self, settings: Settings, *, revision: str) -> None:
        with locked(self._home.root):
            content = self._content()
            if _revision_of(content) != revision:
                raise SettingsConflictError(
                    "Someone changed the settings after this draft was begun. Nothing was saved."
                )
            stamp = datetime.now().astimezone().strftime("%Y-%m-%d %H.%M.%S.%f")
            replaced = to_toml(Settings()) if content is None else content
            write_atomically(self._home.earlier_settings / f"{stamp}.toml", replaced, private=True)
            write_atomically(self._home.settings, to_toml(settings), private=True)
            self.keep_as_good(settings)

    def earlier(self) -> list[Path]:
        """Newest first. Each is named after the time when it was replaced."""
        return sorted(self._home.earlier_settings.glob("*.toml"), reverse=True)


def _revision_of(content: bytes | None) -> str:
    return NO_FILE if content is None else hashlib.sha256(content).hexdigest()
