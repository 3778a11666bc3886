"""What a new console shows before anything is set up: a surveyed corridor on the simulator."""

from typing import Any

from console.setup.surveys import surveyed
from core.checker import LaunchChecker
from core.site.home import SHIPPED_MODEL, Home
from core.site.settings import Settings
from data.simulator.camera import welcome_camera
from flight.rehearsal import OWN_CORRIDOR

SURVEYED_AT_S = range(0, 40, 8)  # Far enough apart that no boat is taken for scenery.


def demo_settings(home: Home, overrides: dict[str, Any]) -> Settings:
    """They are never saved unasked, so the simulator's corridor does not judge anyone's photos."""
    if overrides or home.settings.exists():
        return Settings()
    camera = welcome_camera()
    frames = ((f"{time_s} s", camera.render(time_s).rgb) for time_s in SURVEYED_AT_S)
    return surveyed(home, LaunchChecker(SHIPPED_MODEL), Settings(corridor=OWN_CORRIDOR), frames)
