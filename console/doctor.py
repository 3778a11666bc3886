"""Checks of an installation. Each says what it found, or raises what is wrong."""

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from console.alerts.contacts import load_contacts
from console.alerts.service import MIN_FREE_MB, free_mb
from console.fleet.trial import try_broker
from core.camera.capture import first_frame
from core.camera.sources import SourceKind, kind_of, shown
from core.checker import LaunchChecker
from core.errors import InputError
from core.site.home import Home
from core.site.journal import Journal
from core.site.settings import Settings, SettingsStore
from core.site.survey_file import recorded_view
from core.timing import median_ms
from labeling.store import LabelStore

SLOWEST_MS = 400  # A verdict lives 1 s, and must be replaced before it expires.


@dataclass(frozen=True)
class Finding:
    subject: str
    text: str
    remedy: str | None = None  # None when all is well.


def _settings(home: Home) -> Settings:
    return SettingsStore(home).load()[0]


def check_settings(home: Home) -> str:
    _settings(home)
    return str(home.settings) if home.settings.exists() else "the defaults"


def check_model(home: Home) -> str:
    return f"{LaunchChecker(home.model_in_use()).first_look.version} passed its known-answer check"


def check_speed(home: Home) -> str:
    checker, frame = LaunchChecker(home.model_in_use()), np.zeros((1080, 1920, 3), np.uint8)
    took_ms = median_ms(checker.check_by, frame, _settings(home), seconds=0.3)
    if took_ms > SLOWEST_MS:
        raise InputError(f"a 1080p check takes {took_ms:.0f} ms, and may take {SLOWEST_MS}")
    return f"a 1080p check takes {took_ms:.0f} ms"


def check_camera(home: Home) -> str:
    settings = _settings(home)
    if kind_of(settings.source) is SourceKind.SIMULATOR:
        raise InputError("none is chosen, so the console shows the simulator")
    frame = first_frame(settings.source, settings.certificate)
    found = f"{shown(settings.source)}, {frame.size_wh[0]}x{frame.size_wh[1]}"
    if not frame.live:
        raise InputError(f"{found}, is not a live camera, so it never clears a launch")
    survey = settings.survey or recorded_view(home.surveys, settings.source)
    if faults := LaunchChecker(home.model_in_use()).inspect(frame.rgb, settings, survey).faults:
        raise InputError(f"{found}: {faults[0].meaning.advice}")
    return f"{found}, live"


def check_survey(home: Home) -> str:
    settings = _settings(home)
    if settings.survey is None:
        raise InputError("there is none, so land, captions and clouds hold launches")
    way = "a corridor" if settings.corridor else "a window, and no corridor"
    return f"{len(settings.survey.view.landmarks)} landmarks, {way}"


def check_disk(home: Home) -> str:
    home.root.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryFile(dir=home.root):
        left_mb = free_mb(home)
    if left_mb < MIN_FREE_MB:
        raise InputError(f"only {left_mb:.0f} MB is free in {home.root}")
    return f"{left_mb / 1000:.1f} GB is free in {home.root}"


def check_databases(home: Home) -> str:
    for store in (Journal(home.journal), LabelStore(home)):
        store.database.verify()
    return "the journal and the labels are whole"


def check_alerts(home: Home) -> str:
    """Nothing is sent, since that would wake whoever is on duty."""
    contacts = load_contacts(home)
    if not contacts.is_set_up:
        return "none is set up, so nobody is told when the tower is blind"
    if _settings(home).position is None:
        raise InputError("the tower's position is not set, so a covered lens passes for night")
    names = ", ".join(contacts.addresses) or "no address"
    return f"to {names}, {'with' if contacts.heartbeat else 'without'} a heartbeat"


def check_fleet(home: Home) -> str:
    if (mqtt := _settings(home).mqtt) is None:
        return "no broker is set, and one site needs none"
    if shortcomings := try_broker(mqtt):
        raise InputError(" ".join(shortcomings))
    return f"{mqtt.site} can write and read on {mqtt.host}"


CHECKS: dict[str, tuple[Callable[[Home], str], str]] = {
    "settings": (check_settings, "Mend that key, or restore the last good settings in Set up."),
    "model": (check_model, "Run `safelaunch models use shipped`; if that fails too, reinstall."),
    "speed": (
        check_speed,
        "Check the cooling and the power supply, or use a window, not a corridor.",
    ),
    "camera": (
        check_camera,
        "See Set up in the console. A USB or Pi camera is busy while the console runs.",
    ),
    "survey": (check_survey, "Run `safelaunch survey`, or press Survey now on the Live page."),
    "disk": (
        check_disk,
        "Free some space, make the folder writable, or choose another with --home.",
    ),
    "databases": (
        check_databases,
        "If the disk is well, restore that file from a backup, or move it away to start anew.",
    ),
    "alerts": (check_alerts, "See Alerts, under Set up in the console."),
    "fleet": (check_fleet, "See Fleet link, under Set up in the console."),
}


def examine(home: Home) -> Iterator[Finding]:
    told = set()
    for subject, (check, remedy) in CHECKS.items():
        try:
            yield Finding(subject, check(home))
        except (InputError, OSError) as error:
            if str(error) in told:
                yield Finding(subject, "not checked", "Mend the above first.")
            else:
                yield Finding(subject, str(error), remedy)
            told.add(str(error))
