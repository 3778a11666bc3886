"""Options that several commands share."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from core.errors import InputError
from core.rules import Corridor, Window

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


def rule_overrides(
    saved: Corridor | None,
    *,
    window: str | None,
    threshold: int | None,
    corridor: str | None,
    **camera: float | None,
) -> dict[str, Any]:
    """The settings that the command line replaces. `camera` holds fields of `Corridor`."""
    overrides: dict[str, Any] = {}
    if window is not None:
        overrides["window"] = Window.parse(window)
    if threshold is not None:
        overrides["threshold"] = threshold
    given = {name: value for name, value in camera.items() if value is not None}
    if corridor is not None:
        try:
            given["length_m"], given["width_m"] = map(
                float, corridor.lower().replace("×", "x").split("x")
            )
        except ValueError:
            raise InputError(
                f"--corridor {corridor!r} should be LENGTHxWIDTH, such as 75x15"
            ) from None
    if given:
        fields = (asdict(saved) if saved else {}) | given
        needed = {"camera_height_m": "--camera-height", "fov_deg": "--fov", "horizon": "--horizon"}
        if missing := [flag for name, flag in needed.items() if name not in fields]:
            raise InputError(f"a corridor also needs {', '.join(missing)}")
        overrides["corridor"] = Corridor(**fields)
    return overrides
