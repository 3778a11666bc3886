"""What has been heard from each site. Like the local verdict, it expires on reading."""

import math
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import pydantic
from paho.mqtt.client import MQTTMessage

from console.fleet.cards import UNKNOWN, Heard, card_of
from console.fleet.pacing import SLOW_PULSE_S, UNMETERED
from console.fleet.topics import Leaf, Pulse, Upkeep
from core.clock import now_s
from core.reasons import Verdict

MAX_SITES = 2000
MAX_MESSAGE_BYTES = 200_000
# Two consoles that are heard within this time of each other share a name.
TWIN_WINDOW_S = 2.5 * SLOW_PULSE_S
_PULSE = pydantic.TypeAdapter(Pulse)


class _Report(pydantic.BaseModel):
    """The payload of `verdict`. A sender that names its console also sends a pulse."""

    verdict: Verdict
    reasons: list[str] = []
    live: bool
    valid_for_s: pydantic.FiniteFloat
    sent_at: pydantic.FiniteFloat
    console: str | None = None


@dataclass
class _Entry:
    is_listed: bool = False  # A retained `health` alone does not list a site that is retired.
    heard: Heard | None = None
    heard_s: float = -math.inf
    consoles: dict[str, float] = field(default_factory=dict)  # When each was last heard.
    upkeep: Upkeep | None = None
    thumbnail: bytes = b""
    pictured_s: float = 0.0


class Board:
    def __init__(self) -> None:
        self._entries: dict[str, _Entry] = {}
        self._listening_since_s = now_s()

    def begin_listening(self) -> None:
        self._listening_since_s = now_s()

    @property
    def listened_s(self) -> float:
        return now_s() - self._listening_since_s

    def silent_s(self, site: str) -> float:
        return now_s() - self._entries.get(site, _Entry()).heard_s

    def thumbnail(self, site: str) -> bytes:
        return self._entries.get(site, _Entry()).thumbnail

    def hear(self, message: MQTTMessage) -> None:
        _, site, leaf = message.topic.split("/")
        payload = bytes(message.payload)
        if leaf == Leaf.STATUS and not payload:
            self._entries.pop(site, None)  # Its retained message was cleared: it is retired.
            return
        is_one_too_many = site not in self._entries and len(self._entries) >= MAX_SITES
        if len(payload) > MAX_MESSAGE_BYTES or is_one_too_many:
            return
        # A copy is changed, so that a reader in another thread never sees half of a change.
        entry = replace(self._entries.get(site, _Entry()))
        entry.is_listed |= leaf in (Leaf.STATUS, Leaf.VERDICT, Leaf.PULSE)
        if leaf == Leaf.HEALTH:
            with suppress(pydantic.ValidationError):
                entry.upkeep = Upkeep.model_validate_json(payload)
        elif message.retain:
            pass  # The broker has kept it from earlier, so it says nothing of now.
        elif leaf == Leaf.THUMBNAIL:
            entry.thumbnail, entry.pictured_s = payload, now_s()
        elif leaf in (Leaf.VERDICT, Leaf.PULSE):
            _hear_verdict(entry, message, is_pulse=leaf == Leaf.PULSE)
        if len(entry.consoles) > 1:
            entry.thumbnail = b""  # There is no telling whose it is.
        self._entries[site] = entry

    def rows(self) -> list[dict[str, Any]]:
        entries = sorted(self._entries.copy().items())
        return [self._row(site, entry) for site, entry in entries if entry.is_listed]

    def _row(self, site: str, entry: _Entry) -> dict[str, Any]:
        has_twin = len(_heard_lately(entry.consoles)) > 1
        card = card_of(entry.heard, has_twin=has_twin, listened_s=self.listened_s)
        has_picture = entry.thumbnail and card.verdict != UNKNOWN
        return vars(card) | {
            "site": site,
            "upkeep": dict(entry.upkeep) if entry.upkeep and not has_twin else None,
            "thumbnail": round(entry.pictured_s * 1000) if has_picture else None,
            "thumbnail_age_s": round(now_s() - entry.pictured_s) if has_picture else None,
        }


def _heard_lately(consoles: dict[str, float]) -> dict[str, float]:
    return {
        name: heard_s for name, heard_s in consoles.items() if now_s() - heard_s < TWIN_WINDOW_S
    }


def _hear_verdict(entry: _Entry, message: MQTTMessage, *, is_pulse: bool) -> None:
    consoles, payload = _heard_lately(entry.consoles), bytes(message.payload)
    try:
        pulse = _PULSE.validate_json(payload) if is_pulse else _as_pulse(payload)
    except pydantic.ValidationError:  # A last will, or not one of ours.
        sender = dict(getattr(message.properties, "UserProperty", [])).get("console", "")
        consoles.pop(sender, None)
        entry.heard, entry.consoles = None, consoles
        return
    if pulse:
        # A frozen broker lets old messages go late. Only the sender's clock can show that.
        entry.heard = Heard(pulse, heard_s=now_s(), delay_s=time.time() - pulse.sent_at)
        others = list(consoles.items())[-3:]  # A few are enough to show a shared name.
        entry.heard_s, entry.consoles = now_s(), dict(others) | {pulse.console: now_s()}


def _as_pulse(payload: bytes) -> Pulse | None:
    """A full verdict serves as the pulse of a sender that has none. None for any other sender."""
    report = _Report.model_validate_json(payload)
    if report.console is not None:
        return None
    return Pulse(
        verdict=report.verdict,
        reasons=report.reasons,
        live=report.live,
        sent_at=report.sent_at,
        valid_for_s=report.valid_for_s,
        next_in_s=UNMETERED.verdict_every_s,
        console="",
    )
