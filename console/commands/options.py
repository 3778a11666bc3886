"""Options that several commands share."""

import inspect
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from core.errors import InputError
from core.rules import Corridor, Window

if TYPE_CHECKING:
    from core.site.home import Home
    from core.site.settings import Settings

HomeOption = Annotated[
    Path | None,
    Option(
        "--home",
        metavar="DIR",
        help="The site's folder. Default: SAFELAUNCH_HOME, or the user's data folder.",
    ),
]
ModelOption = Annotated[
    Path | None, Option(metavar="DIR", help="A model folder. Default: the model in use.")
]
SourceOption = Annotated[
    str | None,
    Option(
        help="A USB camera's number, an rtsp:// or http:// address, picamera, a video, a folder, "
        "or simulator."
    ),
]
OverlayOption = Annotated[Path | None, Option(metavar="DIR", help="Save overlays here.")]
JsonOption = Annotated[bool, Option("--json", help="Print JSON, one object a line.")]
SeedOption = Annotated[int, Option(min=0, help="The same seed gives the same run.")]
WindowOption = Annotated[
    str | None,
    Option(metavar="L,T,R,B", help="Fractions of the frame, or a preset: centre, thesis."),
]
ThresholdOption = Annotated[
    int | None, Option(help="Obstacle pixels to let pass, in a frame 960 pixels long.")
]
HeightOption = Annotated[float | None, Option(metavar="M", help="Metres above the water.")]
FovOption = Annotated[float | None, Option(metavar="DEG", help="Horizontal field of view.")]
HorizonOption = Annotated[
    float | None, Option(metavar="FRACTION", help="The horizon's distance from the frame's top.")
]
RollOption = Annotated[
    float | None, Option(metavar="DEG", help="Positive when the horizon is lower on the right.")
]
CorridorOption = Annotated[
    str | None, Option(metavar="LENGTHxWIDTH", help="In metres. Default: 75x15.")
]
HeadingOption = Annotated[
    float | None, Option(metavar="DEG", help="The corridor's heading, right of straight ahead.")
]


@dataclass(frozen=True)
class RuleOptions:
    """The options that replace saved settings for one run."""

    window: WindowOption = None
    threshold: ThresholdOption = None
    camera_height: HeightOption = None
    fov: FovOption = None
    horizon: HorizonOption = None
    roll: RollOption = None
    corridor: CorridorOption = None
    heading: HeadingOption = None

    def in_force(self, home: Home) -> Settings:
        """The site's saved settings, with these in their place."""
        from core.site.settings import SettingsStore

        saved, _ = SettingsStore(home).load()
        own_view = (self.window, self.camera_height, self.fov, self.horizon, self.roll)
        if saved.survey and any(option is not None for option in own_view):
            saved = replace(saved, survey=replace(saved.survey, is_optional=True))
        return replace(saved, **self.overrides(saved.corridor))

    def overrides(self, saved: Corridor | None) -> dict[str, Any]:
        """The settings that they replace, by name."""
        overrides = self.window_overrides()
        if given := self.corridor_fields():
            fields = (asdict(saved) if saved else {}) | given
            if missing := [flag for name, flag in _NEEDED.items() if name not in fields]:
                raise InputError(f"a corridor also needs {', '.join(missing)}")
            overrides["corridor"] = Corridor(**fields)
        return overrides

    def window_overrides(self) -> dict[str, Any]:
        window = None if self.window is None else Window.parse(self.window)
        given = {"window": window, "threshold": self.threshold}
        return {name: value for name, value in given.items() if value is not None}

    def corridor_fields(self) -> dict[str, float]:
        """Those of `Corridor` that are given."""
        length_m, width_m = (None, None) if self.corridor is None else _sides_m(self.corridor)
        fields = {
            "camera_height_m": self.camera_height,
            "fov_deg": self.fov,
            "horizon": self.horizon,
            "roll_deg": self.roll,
            "heading_deg": self.heading,
            "length_m": length_m,
            "width_m": width_m,
        }
        return {name: value for name, value in fields.items() if value is not None}


_NEEDED = {"camera_height_m": "--camera-height", "fov_deg": "--fov", "horizon": "--horizon"}


def _sides_m(text: str) -> tuple[float, float]:
    try:
        length_m, width_m = map(float, text.lower().replace("×", "x").split("x"))
    except ValueError:
        raise InputError(f"--corridor {text!r} should be LENGTHxWIDTH, such as 75x15") from None
    return length_m, width_m


def with_rule_options(command: Callable[..., None]) -> Callable[..., None]:
    """Shows typer each field of `RuleOptions` in place of the command's first parameter."""
    shared = inspect.signature(RuleOptions).parameters
    _, *own = inspect.signature(command).parameters.values()

    @wraps(command)
    def run(**given: Any) -> None:
        command(RuleOptions(**{name: given.pop(name) for name in shared}), **given)

    parameters = [each.replace(kind=each.KEYWORD_ONLY) for each in (*own, *shared.values())]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
