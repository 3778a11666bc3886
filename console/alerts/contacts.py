"""Who is told, and how soon.

The addresses hold secrets, so they have a file of their own. The settings are copied to many
places, and this file only into backups.
"""

import re
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache
from itertools import chain, count
from pathlib import Path
from typing import Any, ClassVar

import tomli_w

from console.alerts import courier
from console.alerts.alarms import Patience
from core.errors import InputError, require_between
from core.files.atomic import locked, write_atomically
from core.files.toml import MAX_FILE_BYTES, read_table, validated
from core.site.home import Home

CONTACTS_FORMAT = 1
MAX_ADDRESSES = 20


@dataclass(frozen=True, kw_only=True)
class Contacts:
    __pydantic_config__: ClassVar[dict[str, Any]] = {"extra": "forbid", "allow_inf_nan": False}

    tower: str = ""  # What the messages call it.
    fault_after_s: float = 60.0
    no_answer_after_min: float = 30.0
    heartbeat: str = field(default="", repr=False)
    heartbeat_every_s: float = 300.0
    addresses: dict[str, str] = field(default_factory=dict, repr=False)  # By a name to show.

    def __post_init__(self) -> None:
        require_between("the wait for a fault, in seconds,", self.fault_after_s, 2, 3600)
        require_between("the wait for no answer, in minutes,", self.no_answer_after_min, 0.1, 1440)
        require_between("heartbeat_every_s", self.heartbeat_every_s, 1, 86_400)
        if self.no_answer_after_min * 60 <= self.fault_after_s:
            raise InputError("the wait for no answer must be longer than the wait for a fault")
        if len(self.addresses) > MAX_ADDRESSES:
            raise InputError(f"there may be at most {MAX_ADDRESSES} addresses")
        if not all(map(_is_fit_to_show, [self.tower or "tower", *self.addresses])):
            raise InputError("a name needs 1 to 60 characters, and may not be an address")
        if self.heartbeat and not re.fullmatch(r"(?i)https?://\S+", self.heartbeat):
            raise InputError("the heartbeat address must be a web address (https or http)")

    @property
    def patience(self) -> Patience:
        return Patience(fault_s=self.fault_after_s, no_answer_s=self.no_answer_after_min * 60)

    @property
    def is_set_up(self) -> bool:
        return bool(self.addresses or self.heartbeat)


def _is_fit_to_show(name: str) -> bool:
    return 0 < len(name) <= 60 and name.isprintable() and "://" not in name


def load_contacts(home: Home) -> Contacts:
    path = home.alerts
    if not path.exists():
        return Contacts()
    with path.open("rb") as file:
        return _parsed(file.read(MAX_FILE_BYTES + 1), path)


@lru_cache(maxsize=1)  # The console reads the file every second.
def _parsed(content: bytes, path: Path) -> Contacts:
    try:
        table = read_table(content, name=path)
        if not table:
            raise InputError(f"{path}: is empty; restore it, or delete it to have no alerts")
        if table.pop("format", CONTACTS_FORMAT) != CONTACTS_FORMAT:
            raise InputError(f"{path}: its format is not one that this safelaunch reads")
        return validated(Contacts, table, name=path)
    except InputError as error:
        # An error names a key, and an address may have been typed where the key belongs.
        raise InputError(re.sub(r"\w+://.*", "…", str(error))) from None


def change_contacts(home: Home, change: Callable[[Contacts], Contacts]) -> None:
    """It changes what is saved now, so that two tabs keep each other's addresses."""
    with locked(home.root):
        table = {"format": CONTACTS_FORMAT, **asdict(change(load_contacts(home)))}
        write_atomically(home.alerts, tomli_w.dumps(table).encode(), private=True)


def add_address(home: Home, address: str, *, name: str = "") -> str:
    """Gives its name, which is that of its service unless one is given."""
    service = courier.service_of(address)
    added = ""

    def add(saved: Contacts) -> Contacts:
        nonlocal added
        if address in saved.addresses.values():
            raise InputError("That address is already here.")
        if name in saved.addresses:
            raise InputError(f"{name} is already the name of an address.")
        numbered = (f"{service} {number}" for number in count(2))
        added = name or next(n for n in chain([service], numbered) if n not in saved.addresses)
        return replace(saved, addresses=saved.addresses | {added: address})

    change_contacts(home, add)
    return added


def remove_address(home: Home, name: str) -> None:
    def remove(saved: Contacts) -> Contacts:
        others = {other: address for other, address in saved.addresses.items() if other != name}
        return replace(saved, addresses=others)

    change_contacts(home, remove)
