"""200 sites, each with its own connection to a real Mosquitto, on one Fleet page."""

import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace

from console.devtools.benchmark import Bench, Rows
from console.devtools.rig import Console, chromium, start_broker, wait_for
from console.devtools.towers import UPKEEP
from console.fleet.connection import Connection
from console.fleet.pacing import FAST_PULSE_S
from console.fleet.topics import Leaf, Post, Pulse, compact_json
from core.reasons import Verdict
from core.site.home import Home
from core.site.settings import Mqtt, Settings, SettingsStore

SITES = 200


@dataclass
class Crowd:
    verdict: Verdict = Verdict.SAFE


@contextmanager
def crowd_on(broker: Mqtt) -> Iterator[Crowd]:
    """Sites that all pulse as they do while they are watched."""
    crowd, done = Crowd(), threading.Event()

    def speak(connections: list[Connection]) -> None:
        is_first = True
        while not done.wait(FAST_PULSE_S - time.time() % FAST_PULSE_S):
            for connection in connections:
                pulse = Pulse(crowd.verdict, [], True, time.time(), 0.9, FAST_PULSE_S, "one")
                connection.send(Post(Leaf.PULSE, compact_json(pulse), wants_receipt=is_first))
            is_first = False

    with ExitStack() as stack:
        connections = []
        for number in range(SITES):
            connection = Connection(replace(broker, site=str(number)), lambda message: None)
            connection.send(Post(Leaf.HEALTH, UPKEEP.model_dump_json().encode()))
            connections.append(stack.enter_context(closing(connection)))
        speaker = threading.Thread(target=speak, args=(connections,), daemon=True)
        speaker.start()
        stack.callback(speaker.join)
        stack.callback(done.set)
        yield crowd


def measure(bench: Bench) -> Rows:
    with chromium() as browser, closing(start_broker(bench.folder)) as broker:
        link = Mqtt(host="127.0.0.1", port=broker.port, site="here")
        SettingsStore(Home(bench.folder)).save(Settings(mqtt=link), revision="none")
        with closing(Console(bench.folder)) as console:
            page = browser.new_page()
            page.goto(f"{console.url}/fleet")

            def seconds_until(look: str) -> float:
                started = time.perf_counter()
                wait_for(lambda: page.locator(f".card[data-look={look}]").count() >= SITES)
                return time.perf_counter() - started

            with crowd_on(link) as crowd:
                seconds_until("safe")
                lags = []
                for verdict in (Verdict.UNSAFE, Verdict.SAFE) * 3:
                    page.wait_for_timeout(1000)
                    crowd.verdict = verdict
                    lags.append(seconds_until(verdict))
            silence_s = seconds_until("unknown")
            yield f"{SITES} sites change, and all show it in", f"{max(lags):.2f} s, the worst of 6"
            yield "they fall silent, and all are unknown in", f"{silence_s:.2f} s"
