"""Everything that runs for one site, started and stopped together."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from typing import Any

from console.alerts.service import Alerts, free_mb
from console.demo import demo_settings
from console.fleet.link import FleetLink
from console.fleet.topics import Upkeep
from console.sending import send_picture
from core.errors import InputError
from core.live.engine import Engine
from core.live.other_headings import OtherHeadings
from core.record.accounts import account
from core.record.launches import Launches
from core.record.launching import LaunchDesk
from core.record.recorder import Recorder
from core.site.home import Home
from core.site.journal import DAY_S, Journal
from core.site.settings import NO_FILE, Settings
from data.simulator.camera import open_any_camera
from flight.second_opinion import depth_objects
from labeling.intake import Intake
from labeling.quick_check.collector import Collector
from labeling.store import LabelStore


class Site:
    def __init__(self, home: Home, overrides: dict[str, Any] | None = None) -> None:
        self.home = home
        second_opinion = partial(depth_objects, home=home)
        self.engine = Engine(
            home,
            overrides=overrides,
            opener=open_any_camera,
            second_opinion=second_opinion,
            without_file=demo_settings(home, overrides or {}),
        )
        self.recorder = Recorder(self.engine)
        self.headings = OtherHeadings(self.engine, second_opinion)
        self.launches = Launches(home)
        self.desk = LaunchDesk(self.launches, self.headings, self.recorder)
        self.fleet = FleetLink(self.engine, self.upkeep)
        self.alerts = Alerts(
            self.engine, unsaved=lambda: self.recorder.error, problems=self.problems
        )
        self.collector = Collector(self.engine)

    @contextmanager
    def running(self) -> Iterator[None]:
        with ExitStack() as stack:
            parts = (self.recorder, self.headings, self.engine, self.fleet, self.collector)
            for part in (*parts, self.alerts):
                part.start()
                stack.callback(part.stop)
            yield

    def problems(self) -> list[str]:
        """What is wrong that does not change the verdict."""
        problems = [self.recorder.error, self.engine.model_error, self.fleet.error]
        problems += [self.collector.error, *self.alerts.problems()]
        if names := ", ".join(self.engine.overridden()):
            problems.append(f"Options that the console was started with replace the saved {names}.")
        return list(filter(None, problems))

    def change_settings(self, **changes: Any) -> None:
        """Saves these, and leaves the rest as they are in force, unless they are the demo's."""
        if self.engine.settings_error:
            raise InputError("The settings file has an error. Mend it, or restore it in Set up.")
        settings, revision = self.engine.draft()
        if replace(settings, **changes) == settings:
            return
        is_the_demo = revision == NO_FILE and settings.survey is not None
        kept = Settings() if is_the_demo else settings
        self.engine.apply(replace(kept, **changes), revision=revision)

    def upkeep(self) -> Upkeep:
        """What the fleet is told of this site. A failing disk must not keep it from being told."""
        disk_free_mb = availability = None
        with suppress(InputError, OSError):
            disk_free_mb = round(free_mb(self.home))
            availability = self.availability(days=30)
        return Upkeep(
            version=version("safelaunch"), disk_free_mb=disk_free_mb, availability=availability
        )

    def intake(self, who: str) -> Intake:
        return Intake(LabelStore(self.home), self.engine.checker, who, self.engine.settings.survey)

    def availability(self, days: float) -> float | None:
        """The share of daylight in which it could answer, over the last days."""
        now, position = time.time(), self.engine.settings.position
        return account(Journal(self.home.journal), now - days * DAY_S, now, position).availability

    def send_to_labelling(self, jpeg: bytes, *, taken: float) -> str:
        """Gives a sentence that says what became of it."""
        return send_picture(jpeg, taken, self.intake("operator"), Journal(self.home.journal))
