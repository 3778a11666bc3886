"""Tries a broker before its settings are saved."""

from contextlib import closing

from paho.mqtt.client import MQTTMessage

from console.fleet import causes
from console.fleet.connection import Connection, TooLargeError
from console.fleet.topics import Leaf, Post, topic
from core.clock import now_s
from core.errors import InputError
from core.site.settings import Mqtt

ECHO_LIMIT_S = 5
LARGE_MESSAGE = b"." * 16_000  # As much as a busy picture's thumbnail.


def try_broker(settings: Mqtt) -> list[str]:
    """Connects, writes and reads back. Gives what falls short, and raises if nothing works."""
    echoes: list[MQTTMessage] = []
    with closing(Connection(settings, echoes.append)) as connection:
        connection.subscribe(topic(settings.site, Leaf.TEST))

        def is_echoed(payload: bytes) -> bool:
            echoes.clear()
            connection.send(Post(Leaf.TEST, payload, wants_receipt=True))
            deadline_s = now_s() + ECHO_LIMIT_S
            while not (echoes or connection.refusals) and now_s() < deadline_s:
                connection.listen(0.05)
            return bool(echoes)

        can_read = is_echoed(b".")
        if connection.refusals:
            raise InputError(connection.refusals[Leaf.TEST])
        try:
            is_echoed(LARGE_MESSAGE)
        except TooLargeError as error:
            connection.refusals[Leaf.TEST] = str(error)
        return connection.problems() + ([] if can_read else [causes.NO_READING])
