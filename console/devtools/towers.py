"""Sites on a broker that need no camera, for benchmarks and tests."""

import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import cast

from console.devtools.rig import find_program
from console.fleet.link import FleetLink
from console.fleet.topics import Upkeep
from core.camera.capture import Frame
from core.clock import now_s
from core.live.current_verdict import Reading, Sighting
from core.live.engine import Engine
from core.live.look_ahead import Forecast
from core.result import CheckResult
from core.site.settings import Mqtt, Settings

FPS = 15
UPKEEP = Upkeep(version="0.0.0", disk_free_mb=12_300, availability=0.975)


class _LiveFrame:
    live = True


def sighting_of(result: CheckResult) -> Sighting:
    return Sighting(cast(Frame, _LiveFrame()), result, Forecast())


class Tower:
    """A real fleet link, whose engine is this: it shows `sightings` in turn, one a frame."""

    def __init__(self, mqtt: Mqtt, sightings: Sequence[Sighting]) -> None:
        self.settings, self.sightings = Settings(mqtt=mqtt, source="0"), sightings
        self.link = FleetLink(cast(Engine, self), lambda: UPKEEP)
        self.link.start()

    def read(self) -> Reading:
        sighting = self.sightings[int(now_s() * FPS) % len(self.sightings)]
        return Reading(
            reasons=tuple(sighting.result.reasons),
            frame_age_s=0.1,
            sighting=sighting,
            settings=self.settings,
            model="stand-in",
        )

    def close(self) -> None:
        self.link.stop()


def make_certificate(folder: Path) -> tuple[str, ...]:
    """`cert.pem`, for localhost. Gives the lines that make Mosquitto use it."""
    request = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=localhost"
    command = [find_program("openssl"), *request.split(), "-addext", "subjectAltName=DNS:localhost"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return f"certfile {folder / 'cert.pem'}", f"keyfile {folder / 'key.pem'}"
