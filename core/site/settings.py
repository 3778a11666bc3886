"""A site's settings, as readable TOML, with every earlier version kept."""

import hashlib
import re
import tomllib
from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, ClassVar

import tomli_w

from core.camera.sources import SIMULATOR
from core.errors import InputError, require_between
from core.files.atomic import locked, write_atomically
from core.rules import Rules
from core.site.home import Home
from core.view.aim import Aim

SETTINGS_FORMAT = 1
MAX_FILE_BYTES = 1_000_000


@dataclass(frozen=True, kw_only=True)
class Mqtt:
    host: str
    site: str
    port: int | None = None  # 1883, or 8883 with TLS.
    username: str | None = None
    password: str | None = field(default=None, repr=False)
    tls: bool = False
    ca_file: str | None = None

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[^/+#\x00-\x1f]{1,60}", self.site):
            raise InputError("site needs 1 to 60 characters, without / + or #")
        if not self.host.strip():
            raise InputError("host is empty")
        if self.ca_file and not self.tls:
            raise InputError("ca_file is only used with tls = true")
        require_between("port", 1883 if self.port is None else self.port, 1, 65535)


@dataclass(frozen=True, kw_only=True)
class Settings(Rules):
    __pydantic_config__: ClassVar[dict[str, Any]] = {"extra": "forbid", "allow_inf_nan": False}

    source: str = field(default=SIMULATOR, repr=False)  # It may hold a password.
    clear_spell_s: float = 2.0
    second_opinion: bool = False
    journal_cap_mb: int = 500
    mqtt: Mqtt | None = None
    aim: Aim | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        require_between("clear_spell_s", self.clear_spell_s, 0, 60)
        require_between("journal_cap_mb", self.journal_cap_mb, 1, 100_000)

    def public(self) -> dict[str, Any]:
        """What decides a verdict, fit to be shown or exported."""
        shown = ("window", "corridor", "threshold", "ignore", "clear_spell_s", "second_opinion")
        return {key: value for key, value in _plain(self).items() if key in shown}


class SettingsConflictError(InputError):
    """Someone else has saved since these settings were read."""


def _plain(settings: Settings) -> dict[str, Any]:
    return asdict(settings, dict_factory=lambda items: {k: v for k, v in items if v is not None})


def to_toml(settings: Settings) -> bytes:
    return tomli_w.dumps({"format": SETTINGS_FORMAT, **_plain(settings)}).encode()


def from_toml(content: bytes, *, name: Path | str) -> Settings:
    import pydantic  # A tenth of a second, which a site without settings need not pay.

    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{name}: larger than the limit of 1 MB")
    try:
        table = tomllib.loads(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(f"{name}: not UTF-8 text; save it as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{name}: not valid TOML: {error}") from error
    if not table:
        raise InputError(f"{name}: is empty; restore it, or delete it to start from the defaults")
    if (version := table.pop("format", SETTINGS_FORMAT)) != SETTINGS_FORMAT:
        raise InputError(f"{name}: format {version!r} is not one that this safelaunch reads")
    if type(table.get("source")) is int:
        table["source"] = str(table["source"])  # A USB camera's number.
    try:
        return pydantic.TypeAdapter(Settings).validate_python(table)
    except pydantic.ValidationError as error:
        raise InputError(f"{name}: {'; '.join(map(_explain, error.errors()))}") from None


def _explain(problem: Any) -> str:
    """Without the value, which may be a password."""
    is_unknown = problem["type"] == "unexpected_keyword_argument"
    message = "unknown key" if is_unknown else problem["msg"].removeprefix("Value error, ")
    return ": ".join(filter(None, (".".join(map(str, problem["loc"])), message)))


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
        settings = Settings() if content is None else from_toml(content, name=self._home.settings)
        return settings, _revision_of(content)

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

    def earlier(self) -> list[Path]:
        """Newest first. Each is named after the time when it was replaced."""
        return sorted(self._home.earlier_settings.glob("*.toml"), reverse=True)


def _revision_of(content: bytes | None) -> str:
    return "none" if content is None else hashlib.sha256(content).hexdigest()
