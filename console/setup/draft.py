"""One person's changes to the settings. Nothing is in force until they are applied."""

from dataclasses import fields, replace
from typing import Any

from core.camera.sources import is_simulator
from core.corridor.geometry import Geometry
from core.errors import InputError
from core.live.engine import Engine
from core.rules import Corridor
from core.site.settings import Settings, SettingsConflictError
from core.view.lens import KnownPoint

FIRST_GUESS = Corridor(camera_height_m=3, fov_deg=60, horizon=0.42)
IN_WORDS = {
    "window": "the window",
    "corridor": "the corridor",
    "threshold": "the threshold",
    "ignore": "the zones",
    "source": "the camera",
    "certificate": "the camera's certificate",
    "delay_s": "the camera's delay",
    "clear_spell_s": "the clear spell",
    "second_opinion": "the second opinion",
    "journal_cap_mb": "the history's size",
    "mqtt": "the fleet",
    "position": "the site's position",
    "survey": "the survey",
}


def differences(one: Settings, other: Settings) -> str:
    names = [f.name for f in fields(Settings) if getattr(one, f.name) != getattr(other, f.name)]
    return ", ".join(IN_WORDS[name] for name in names) or "nothing that matters here"


def _view_of(settings: Settings) -> tuple[str, str | None]:
    return settings.source, settings.survey.name if settings.survey else None


def _as_seen_now(earlier: Corridor, now: Corridor | None) -> Corridor | None:
    """The height, lens and horizon of another camera or aim would give wrong ranges."""
    if now is None:
        return None
    of_the_view = ("camera_height_m", "fov_deg", "horizon", "roll_deg")
    return replace(earlier, **{name: getattr(now, name) for name in of_the_view})


class Draft:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self.landmarks: list[KnownPoint] = []  # A distance of 0 has not been given yet.
        self.certificates: dict[str, str] = {}  # Accepted for a source that is not yet in use.
        self.discard()

    def discard(self) -> None:
        self.base, self._revision = self._engine.draft()
        self.settings = self.base
        # For each field of the corridor: what was typed, and what is wrong with it.
        self.refused: dict[str, tuple[float, str]] = {}
        self.corners: list[tuple[float, float]] = []  # Of a zone that is being drawn.
        self._corridor_set_aside: Corridor | None = None

    @property
    def is_changed(self) -> bool:
        return self.settings != self.base or bool(self.refused or self.corners)

    def follow(self) -> bool:
        """An untouched draft takes on what someone else has applied. Says whether it did."""
        is_behind = not self.is_changed and self._engine.draft()[1] != self._revision
        if is_behind:
            self.discard()
        return is_behind

    def change(self, **changes: Any) -> None:
        self.settings = replace(self.settings, **changes)

    def change_corridor(self, **changes: float) -> None:
        for name, value in changes.items():
            self.refused.pop(name, None)
            try:
                assert self.settings.corridor
                self.change(corridor=replace(self.settings.corridor, **{name: value}))
            except InputError as error:
                self.refused[name] = (value, str(error).removeprefix(name).strip())

    def use_corridor(self, is_used: bool) -> None:
        """What was typed comes back when it is turned on again."""
        if not is_used:
            self._corridor_set_aside, self.refused = self.settings.corridor, {}
            self.change(corridor=None)
            return
        survey, guess = self._engine.survey, FIRST_GUESS
        if survey and (found := survey.view.horizon):
            guess = replace(guess, horizon=found.level, roll_deg=found.roll_deg)
        self.change(corridor=self._corridor_set_aside or guess)

    def geometry(self, aspect: float) -> Geometry | None:
        return Geometry(self.settings.corridor, aspect) if self.settings.corridor else None

    def load(self, earlier: Settings) -> None:
        """The camera, its survey, the fleet and the position stay as they are now."""
        kept = ("source", "certificate", "delay_s", "survey", "mqtt", "position")
        self.settings = replace(earlier, **{name: getattr(self.base, name) for name in kept})
        self.refused = {}
        if earlier.corridor and _view_of(earlier) != _view_of(self.base):
            self.change(corridor=_as_seen_now(earlier.corridor, self.base.corridor))

    def with_camera(self, source: str) -> Settings:
        """A survey and a delay are one camera's, so another camera has neither."""
        settings = self.settings
        if source != settings.source:
            settings = replace(settings, source=source, survey=None, delay_s=0, certificate=None)
            # The simulator's height, lens and horizon would give a real camera wrong ranges.
            if is_simulator(self.settings.source):
                settings = replace(settings, corridor=None, window=None, ignore=())
        return replace(settings, certificate=self.certificates.get(source, settings.certificate))

    def use_camera(self, source: str) -> None:
        """Applies the whole draft, with that camera."""
        self.settings = self.with_camera(source)
        self.apply()

    def apply(self) -> None:
        if self.refused:
            raise InputError("Nothing was applied: mend the value that is marked first.")
        try:
            self._engine.apply(self.settings, revision=self._revision)
        except SettingsConflictError:
            raise SettingsConflictError(
                f"Someone else has changed {differences(self.base, self._engine.settings)} since "
                "this draft was begun. Nothing was applied. Discard the draft to see their change."
            ) from None
        self.discard()
