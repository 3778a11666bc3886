"""Many towers over MQTT 5. A site that falls silent is unknown, never safe."""

import json
import threading
import time
from dataclasses import dataclass
from typing import Any

import pydantic
from paho.mqtt.client import Client, MQTTMessage, MQTTv5
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties

from core.clock import now_s
from core.live.clear_spell import LIFETIME_S
from core.live.current_verdict import Reading
from core.live.engine import Engine
from core.reasons import Verdict
from core.site.settings import Mqtt

PUBLISH_EVERY_S = 0.2
THUMBNAIL_EVERY_S = 2.0
KEEPALIVE_S = 5
MAX_SITES = 2000
MAX_MESSAGE_BYTES = 200_000
CLOCK_TOLERANCE_S = 0.25
GONE = json.dumps({"verdict": "unknown"})


def topic(site: str, leaf: str) -> str:
    return f"safelaunch/{site}/{leaf}"


def make_client(settings: Mqtt) -> Client:
    client = Client(CallbackAPIVersion.VERSION2, protocol=MQTTv5)
    client.username_pw_set(settings.username, settings.password)
    if settings.tls:
        client.tls_set(settings.ca_file)
    client.reconnect_delay_set(1, 5)
    client.connect_async(
        settings.host, settings.port or (8883 if settings.tls else 1883), KEEPALIVE_S
    )
    return client


def expiring(seconds: int) -> Properties:
    properties = Properties(PacketTypes.PUBLISH)  # type: ignore[no-untyped-call]
    properties.MessageExpiryInterval = seconds
    return properties


class Report(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(allow_inf_nan=False)

    verdict: Verdict
    advice: list[str]
    live: bool
    frame_age_s: float | None
    valid_for_s: float
    sent_at: float


@dataclass
class _Entry:
    report: Report | None = None
    heard_s: float | None = None
    delay_s: float = 0.0
    thumbnail: bytes = b""
    thumbnails: int = 0


class Board:
    """What has been heard from each site. Like the local verdict, it expires on reading."""

    def __init__(self) -> None:
        self._entries: dict[str, _Entry] = {}

    def hear(self, message: MQTTMessage) -> None:
        _, site, leaf = message.topic.split("/")
        if leaf == "status" and not message.payload:
            self._entries.pop(site, None)  # Its retained message was cleared: it is retired.
            return
        if len(message.payload) > MAX_MESSAGE_BYTES or (
            site not in self._entries and len(self._entries) >= MAX_SITES
        ):
            return
        entry = self._entries.setdefault(site, _Entry())
        if leaf == "thumbnail":
            entry.thumbnail, entry.thumbnails = bytes(message.payload), entry.thumbnails + 1
        elif leaf == "verdict":
            try:
                report = Report.model_validate_json(message.payload)
            except pydantic.ValidationError:
                report = None  # A last will, or not one of ours.
            # A frozen broker lets old messages go late. Only the sender's clock can show that.
            delay_s = time.time() - report.sent_at if report else 0
            is_usable = delay_s > -CLOCK_TOLERANCE_S and not message.retain
            self._entries[site] = _Entry(
                report if is_usable else None,
                now_s(),
                max(0, delay_s),
                entry.thumbnail,
                entry.thumbnails,
            )

    def thumbnail(self, site: str) -> bytes:
        return self._entries.get(site, _Entry()).thumbnail

    def rows(self) -> list[dict[str, Any]]:
        return [_row(site, entry) for site, entry in sorted(self._entries.copy().items())]


def _row(site: str, entry: _Entry) -> dict[str, Any]:
    silent_s = None if entry.heard_s is None else now_s() - entry.heard_s
    if entry.report and silent_s is not None:
        report, age_s = entry.report, silent_s + entry.delay_s
        valid_for_s = min(report.valid_for_s, LIFETIME_S) - age_s
        if valid_for_s > 0:
            return {
                "site": site,
                "verdict": report.verdict,
                "advice": " ".join(report.advice),
                "live": report.live,
                "age_s": round(age_s + (report.frame_age_s or 0), 1),
                "valid_for_s": round(valid_for_s, 3),
                "thumbnail": entry.thumbnails if report.frame_age_s is not None else 0,
            }
    is_late = silent_s is not None and silent_s < LIFETIME_S / 2
    advice = (
        "Late or offline. Check its link and its clock." if is_late else "No word from this site."
    )
    return {
        "site": site,
        "verdict": "unknown",
        "advice": advice,
        "age_s": silent_s and round(silent_s),
    }


class FleetLink:
    """Publishes this site and listens to the others, from threads of its own."""

    def __init__(self, engine: Engine) -> None:
        self.board = Board()
        self.error: str | None = None
        self._engine = engine
        self._changed = threading.Event()
        self._is_stopping = False
        self._thread = threading.Thread(target=self._run, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._is_stopping = True
        self._changed.set()
        self._thread.join(2)

    def _run(self) -> None:
        while not self._is_stopping:
            settings = self._engine.settings.mqtt
            self.error = None
            if settings:
                try:
                    self._publish_until_changed(settings)
                except (OSError, ValueError) as error:
                    self.error = f"MQTT: {error}"
            self._changed.wait(0.5)
            self._changed.clear()

    def _connect(self, settings: Mqtt) -> Client:
        client = make_client(settings)
        client.will_set(topic(settings.site, "verdict"), GONE)
        unreachable = "MQTT: no contact with the broker. The verdict here is not affected."

        def connected(client: Client, _data: Any, _flags: Any, code: Any, _more: Any) -> None:
            self.error = f"MQTT: the broker refused: {code}" if code.is_failure else None
            client.subscribe(topic("+", "+"))
            # It says that the site exists, and nothing about its verdict, so it may be retained.
            client.publish(topic(settings.site, "status"), "registered", retain=True)

        def lost(*_: Any) -> None:
            self.error = self.error or unreachable

        client.on_connect, client.on_disconnect, self.error = connected, lost, unreachable
        client.on_message = lambda _client, _data, message: self.board.hear(message)
        client.loop_start()
        return client

    def _publish_until_changed(self, settings: Mqtt) -> None:
        client = self._connect(settings)
        wake = self._changed.set
        self._engine.listeners.append(wake)
        last: tuple[object, float] = (None, 0.0)
        pictured_s = 0.0
        try:
            while not self._is_stopping and self._engine.settings.mqtt == settings:
                self._changed.wait(PUBLISH_EVERY_S / 2)
                self._changed.clear()
                reading = self._engine.read()
                is_due = reading.reasons != last[0] or now_s() - last[1] >= PUBLISH_EVERY_S
                # Nothing is queued behind a slow link: it would only arrive stale.
                if is_due and client.is_connected() and not client.want_write():
                    last = (reading.reasons, now_s())
                    publish(client, settings.site, reading)
                    if reading.sighting and now_s() - pictured_s > THUMBNAIL_EVERY_S:
                        pictured_s, picture = now_s(), reading.sighting.thumbnail_jpeg
                        client.publish(
                            topic(settings.site, "thumbnail"), picture, properties=expiring(5)
                        )
        finally:
            self._engine.listeners.remove(wake)
            client.publish(topic(settings.site, "verdict"), GONE)
            client.disconnect()
            client.loop_stop()


def publish(client: Client, site: str, reading: Reading) -> None:
    report = reading.to_json() | {"sent_at": round(time.time(), 3)}
    client.publish(topic(site, "verdict"), json.dumps(report), properties=expiring(1))
