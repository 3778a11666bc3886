"""What goes over the broker, and what it costs."""

import json
import math
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import NamedTuple

import pydantic

from core.reasons import Verdict

GONE = json.dumps({"verdict": "unknown"}).encode()
EVERY_SITE = "safelaunch/+/+"

# What a link adds to a message. The fleet benchmark counts the real bytes.
PACKET_BYTES = 52  # The headers of IPv4 and TCP.
WRAPPING_BYTES = 40  # Those of TLS and MQTT.
LARGEST_PACKET_BYTES = 1300
CONNECTING_BYTES = 8000


class Leaf(StrEnum):
    """The last part of a topic."""

    VERDICT = auto()
    THUMBNAIL = auto()
    STATUS = auto()
    HEALTH = auto()
    PULSE = auto()
    TEST = auto()


def topic(site: str, leaf: Leaf) -> str:
    return f"safelaunch/{site}/{leaf}"


def bytes_on_the_wire(size: int, *, has_receipt: bool = False) -> int:
    """Both ways: each packet is acknowledged by another."""
    wrapped = size + WRAPPING_BYTES
    total = wrapped + 2 * PACKET_BYTES * math.ceil(wrapped / LARGEST_PACKET_BYTES)
    return total + (WRAPPING_BYTES + PACKET_BYTES if has_receipt else 0)


@dataclass(frozen=True)
class Post:
    leaf: Leaf
    payload: bytes
    # The broker then says whether it took the message, and whether anyone has subscribed to it.
    wants_receipt: bool = False


class Pulse(NamedTuple):
    """All that a card needs of a verdict. As a JSON array it is an eighth of the full one."""

    verdict: Verdict
    reasons: list[str]
    live: bool
    sent_at: pydantic.FiniteFloat
    valid_for_s: pydantic.FiniteFloat
    next_in_s: pydantic.FiniteFloat  # The next pulse comes within this time.
    console: str  # New at each start, which tells apart two consoles with one name.


class Upkeep(pydantic.BaseModel):
    """The payload of `health`."""

    model_config = pydantic.ConfigDict(allow_inf_nan=False)

    version: str = pydantic.Field(max_length=40)
    disk_free_mb: int | None = pydantic.Field(ge=0, lt=10**12)
    # The share of the last 30 days' daylight in which it could answer.
    availability: float | None = pydantic.Field(ge=0, le=1)


def compact_json(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()
