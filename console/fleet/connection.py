"""One connection to a broker, used from one thread. It keeps to the limits that the broker has."""

import math
import ssl
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from paho.mqtt.client import Client, MQTTMessage, MQTTv5
from paho.mqtt.enums import CallbackAPIVersion, MQTTErrorCode
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties
from paho.mqtt.reasoncodes import ReasonCode

from console.fleet import causes
from console.fleet.topics import GONE, Leaf, Post, topic
from core.clock import now_s
from core.errors import InputError
from core.site.settings import Mqtt

KEEPALIVE_S = 15  # Longer than the slow pulse, so that no pings are needed.
WELCOME_LIMIT_S = 10
HEADER_BYTES = 20
RETAINED = (Leaf.STATUS, Leaf.HEALTH)  # They say nothing of the verdict.
EXPIRY_S = {Leaf.VERDICT: 1, Leaf.THUMBNAIL: 5}


class TooLargeError(InputError):
    """The broker has a limit on size that it did not announce."""

    def __init__(self, message: str, size: int) -> None:
        super().__init__(message)
        self.size = size


def _tls_context(settings: Mqtt) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=settings.ca_file, cadata=settings.ca_certificate)
    except ssl.SSLError, TypeError, ValueError:
        raise InputError("The CA's certificate is not a certificate in PEM form.") from None
    except OSError as error:
        raise InputError(f"The CA file {settings.ca_file}: {error.strerror}.") from None


class Connection:
    """With `console`, the broker announces that this console is gone when the connection ends.

    `largest_bytes` is a limit on messages that an earlier connection has run into.
    """

    def __init__(
        self,
        settings: Mqtt,
        hear: Callable[[MQTTMessage], None],
        *,
        console: str | None = None,
        largest_bytes: float = math.inf,
    ) -> None:
        self._settings, self._console = settings, console
        self._largest_bytes = largest_bytes
        self.is_watched = False  # Whether anyone has subscribed to this site's pulse.
        self.refusals: dict[Leaf, str] = {}
        self._awaited: dict[int, Post] = {}  # Those without a receipt yet, by their number.
        self._welcome: ReasonCode | None = None
        self._limits: Properties | None = None
        self._farewell = "The connection to the broker was lost."
        client = self._client = Client(CallbackAPIVersion.VERSION2, protocol=MQTTv5)
        client.username_pw_set(settings.username, settings.password)
        if settings.tls:
            client.tls_set_context(_tls_context(settings))
        if console:
            will = Properties(PacketTypes.WILLMESSAGE)  # type: ignore[no-untyped-call]
            will.UserProperty = ("console", console)
            client.will_set(topic(settings.site, Leaf.VERDICT), GONE, properties=will)
        client.on_connect, client.on_publish = self._on_welcome, self._on_receipt
        client.on_disconnect = self._on_farewell
        client.on_message = lambda _client, _data, message: hear(message)
        self._open()

    def _open(self) -> None:
        settings = self._settings
        try:
            self._client.connect(settings.host, settings.port_in_use, KEEPALIVE_S)
        except (OSError, ValueError) as error:
            raise InputError(causes.of_failure(error, settings)) from None
        deadline_s = now_s() + WELCOME_LIMIT_S
        with suppress(InputError):
            while self._welcome is None and now_s() < deadline_s:
                self.listen(0.02)
        if self._welcome is None or self._welcome.is_failure:
            self.close()
            raise InputError(causes.of_refusal(self._welcome, settings))

    def problems(self) -> list[str]:
        """One refusal is enough: the others most often have the same cause."""
        first_refusal = list(self.refusals.values())[:1]
        return first_refusal + ([] if self._allows("RetainAvailable") else [causes.NO_RETAINED])

    @property
    def is_backed_up(self) -> bool:
        return self._client.want_write()

    def listen(self, seconds: float) -> None:
        """Sends and receives for that long. The connection's end is an error."""
        deadline_s = now_s() + seconds
        while (left_s := deadline_s - now_s()) > 0:
            failure = self._client.loop(left_s)
            if failure == MQTTErrorCode.MQTT_ERR_PROTOCOL and self._awaited:
                # Mosquitto's message_size_limit gives a receipt that MQTT 5 does not allow.
                post = next(iter(self._awaited.values()))
                raise TooLargeError(self._too_large(post), len(post.payload))
            if failure:
                raise InputError(self._farewell)

    def subscribe(self, pattern: str) -> None:
        self._client.subscribe(pattern)

    def unsubscribe(self, pattern: str) -> None:
        self._client.unsubscribe(pattern)

    def send(self, post: Post) -> None:
        name = topic(self._settings.site, post.leaf)
        size = len(post.payload) + len(name.encode()) + HEADER_BYTES
        if size > min(self._largest_bytes, getattr(self._limits, "MaximumPacketSize", size)):
            self.refusals[post.leaf] = self._too_large(post)
            return
        properties = Properties(PacketTypes.PUBLISH)  # type: ignore[no-untyped-call]
        if post.leaf in EXPIRY_S:
            properties.MessageExpiryInterval = EXPIRY_S[post.leaf]
        most_aliases: int = getattr(self._limits, "TopicAliasMaximum", 0)
        if post.leaf is Leaf.PULSE and most_aliases:
            # The first pulse asks for a receipt. Those between receipts leave out the topic.
            properties.TopicAlias = 1
            name = name if post.wants_receipt else ""
        has_receipt = post.wants_receipt and self._allows("MaximumQoS")
        retain = post.leaf in RETAINED and self._allows("RetainAvailable")
        sent = self._client.publish(name, post.payload, int(has_receipt), retain, properties)
        if has_receipt:
            self._awaited[sent.mid] = post

    def close(self) -> None:
        with_will = ReasonCode(PacketTypes.DISCONNECT, "Disconnect with will message")
        self._client.disconnect(with_will if self._console else None)
        if link := self._client.socket():
            link.close()

    def _too_large(self, post: Post) -> str:
        return causes.too_large(topic(self._settings.site, post.leaf))

    def _allows(self, feature: str) -> bool:
        return bool(getattr(self._limits, feature, True))

    def _on_welcome(
        self, _client: Any, _data: Any, _flags: Any, code: ReasonCode, limits: Properties | None
    ) -> None:
        self._welcome, self._limits = code, limits
        self.is_watched = not self._allows("MaximumQoS")  # Without receipts, there is no knowing.

    def _on_receipt(self, _client: Any, _data: Any, number: int, code: ReasonCode, _: Any) -> None:
        if (post := self._awaited.pop(number, None)) is None:
            return
        if code.is_failure:
            name = topic(self._settings.site, post.leaf)
            self.refusals[post.leaf] = causes.of_denial(code, name)
        else:
            self.refusals.pop(post.leaf, None)
        if post.leaf is Leaf.PULSE:
            self.is_watched = str(code) == "Success"  # Else "No matching subscribers".

    def _on_farewell(self, _client: Any, _data: Any, flags: Any, code: ReasonCode, _: Any) -> None:
        if flags.is_disconnect_packet_from_server and code.is_failure:
            self._farewell = f"The broker ended the connection: {str(code).lower()}."
