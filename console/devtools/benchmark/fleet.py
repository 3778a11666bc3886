"""200 sites, each with its own connection to a real Mosquitto, on one Fleet page."""

import json
import threading
import time
from contextlib import closing
from dataclasses import replace

from console import fleet
from console.devtools.benchmark import Bench, Rows, inputs
from console.devtools.rig import Console, MjpegCamera, chromium, sea_frames, start_broker, wait_for
from core.site.home import Home
from core.site.settings import Mqtt, Settings, SettingsStore

SITES = 200


def measure(bench: Bench) -> Rows:
    with (
        chromium() as browser,
        closing(start_broker(bench.folder)) as broker,
        closing(MjpegCamera(sea_frames(960, boat=False))) as camera,
    ):
        link = Mqtt(host="127.0.0.1", port=broker.port, site="here")
        SettingsStore(Home(bench.folder)).save(
            Settings(mqtt=link, source=camera.url), revision="none"
        )
        with closing(Console(bench.folder)) as console:
            report = console.wait_for("safe")
            clients = [
                fleet.make_client(replace(link, site=str(number))) for number in range(SITES)
            ]
            for client in clients:
                client.reconnect()
            thumbnail, done = inputs.photo((240, 135)), threading.Event()

            def speak() -> None:
                ticks = round(fleet.THUMBNAIL_EVERY_S / fleet.PUBLISH_EVERY_S)
                for tick in range(10_000):
                    started = time.monotonic()
                    for number, client in enumerate(clients):
                        message = json.dumps(report | {"sent_at": time.time(), "valid_for_s": 0.9})
                        client.publish(
                            fleet.topic(str(number), "verdict"),
                            message,
                            properties=fleet.expiring(1),
                        )
                        if (tick + number) % ticks == 0:
                            client.publish(fleet.topic(str(number), "thumbnail"), thumbnail)
                    if done.wait(max(0, fleet.PUBLISH_EVERY_S + started - time.monotonic())):
                        return

            speaker = threading.Thread(target=speak, daemon=True)
            speaker.start()
            page = browser.new_page()
            page.goto(f"{console.url}/fleet")

            def seconds_until(look: str) -> float:
                started = time.perf_counter()
                wait_for(lambda: page.locator(f".card[data-look={look}]").count() >= SITES)
                return time.perf_counter() - started

            seconds_until("safe")
            lags = []
            for verdict in ("unsafe", "safe") * 3:
                page.wait_for_timeout(1000)
                report["verdict"] = verdict
                lags.append(seconds_until(verdict))
            yield f"{SITES} sites change, and all show it in", f"{max(lags):.2f} s, the worst of 6"
            done.set()
            yield "they fall silent, and all are unknown in", f"{seconds_until('unknown'):.2f} s"
            speaker.join()
