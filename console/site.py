"""Everything that runs for one site, started and stopped together."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

from console.fleet import FleetLink
from core.live.engine import Engine
from core.live.journal_writer import Recorder
from core.site.home import Home
from data.simulator.camera import open_any_camera
from flight.second_opinion import depth_objects
from labeling.intake import Intake, Receipt
from labeling.quick_check.collector import Collector
from labeling.store import LabelStore


class Site:
    def __init__(self, home: Home, overrides: dict[str, Any] | None = None) -> None:
        self.home = home
        self.engine = Engine(
            home,
            overrides=overrides,
            opener=open_any_camera,
            second_opinion=partial(depth_objects, home=home),
        )
        self.recorder = Recorder(self.engine)
        self.fleet = FleetLink(self.engine)
        self.collector = Collector(self.engine)

    @contextmanager
    def running(self) -> Iterator[None]:
        with ExitStack() as stack:
            for part in (self.recorder, self.engine, self.fleet, self.collector):
                part.start()
                stack.callback(part.stop)
            yield

    def problems(self) -> list[str]:
        """What is wrong that does not change the verdict."""
        problems = [self.recorder.error, self.engine.model_error, self.fleet.error]
        problems.append(self.collector.error)
        if names := ", ".join(self.engine.overridden()):
            problems.append(f"Options that the console was started with replace the saved {names}.")
        return list(filter(None, problems))

    def intake(self, who: str) -> Intake:
        return Intake(LabelStore(self.home), self.engine.checker, who, self.engine.settings.survey)

    def send_to_labelling(self, jpeg: bytes, *, taken: float, who: str) -> Receipt:
        name = time.strftime("frame-%Y%m%d-%H%M%S.jpg", time.localtime(taken))
        return self.intake(who).add(jpeg, name=name, flagged=True, taken=taken)
