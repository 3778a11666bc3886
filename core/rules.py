"""What a frame is judged by: a window, a corridor, or both, and a threshold."""

from dataclasses import astuple, dataclass

from core.errors import InputError, require_between

MAX_THRESHOLD = 5000


@dataclass(frozen=True)
class Window:
    """A rectangle, in fractions of the frame from its top left."""

    left: float
    top: float
    right: float
    bottom: float

    def __post_init__(self) -> None:
        if not (0 <= self.left < self.right <= 1 and 0 <= self.top < self.bottom <= 1):
            raise InputError(
                f"the window {self} needs fractions from 0 to 1, "
                "with left less than right and top less than bottom"
            )

    def __str__(self) -> str:
        return ",".join(f"{side:g}" for side in astuple(self))

    @classmethod
    def parse(cls, text: str) -> Window:
        if preset := PRESETS.get(text.strip().lower()):
            return preset
        try:
            left, top, right, bottom = map(float, text.split(","))
        except ValueError:
            raise InputError(
                f"the window {text!r} should be LEFT,TOP,RIGHT,BOTTOM, such as 0.3,0.5,0.7,0.9, "
                f"or one of: {', '.join(PRESETS)}"
            ) from None
        return cls(left, top, right, bottom)

    def slices(self, shape_hw: tuple[int, ...]) -> tuple[slice, slice]:
        """Rows and columns in an array of that shape: at least one of each."""

        def span(start: float, end: float, size: int) -> slice:
            first = min(round(start * size), size - 1)
            return slice(first, max(round(end * size), first + 1))

        return span(self.top, self.bottom, shape_hw[0]), span(self.left, self.right, shape_hw[1])


@dataclass(frozen=True)
class Polygon:
    """Its corners as x and y, in fractions of the frame."""

    points: tuple[tuple[float, float], ...]

    def __post_init__(self) -> None:
        if len(self.points) < 3 or not all(0 <= at <= 1 for xy in self.points for at in xy):
            raise InputError("a zone needs three or more points, in fractions from 0 to 1")


Zone = Window | Polygon
WHOLE_FRAME = Window(0, 0, 1, 1)
DEFAULT_WINDOW = Window(0.3, 0, 0.7, 1)
PRESETS = {"centre": DEFAULT_WINDOW, "thesis": Window(0.3, 0.55, 0.7, 1)}

CORRIDOR_LIMITS = {
    "camera_height_m": (0.5, 200.0),
    "fov_deg": (5.0, 140.0),
    "horizon": (-1.0, 1.0),
    "roll_deg": (-20.0, 20.0),
    "length_m": (5.0, 2000.0),
    "width_m": (1.0, 500.0),
    "heading_deg": (-90.0, 90.0),
    "smallest_m": (0.0, 5.0),
    "climb_deg": (0.0, 60.0),
    "clearance_m": (0.0, 100.0),
    "tide_m": (0.0, 10.0),
    "horizon_error_deg": (0.0, 5.0),
    "launch_s": (0.0, 60.0),
}


@dataclass(frozen=True, kw_only=True)
class Corridor:
    """A strip of water that starts under the camera, and the air above it."""

    camera_height_m: float
    fov_deg: float
    horizon: float
    roll_deg: float = 0.0
    length_m: float = 75.0
    width_m: float = 15.0
    heading_deg: float = 0.0  # To the right of where the camera points.
    smallest_m: float = 0.18  # What is lower than this does not block. A head is 0.25 m.
    # Assumptions about the drone, not measurements.
    climb_deg: float = 10.0
    clearance_m: float = 5.0
    launch_s: float = 10.0
    # How wrong the camera's height and horizon may be.
    tide_m: float = 0.3
    horizon_error_deg: float = 0.15

    def __post_init__(self) -> None:
        for name, (low, high) in CORRIDOR_LIMITS.items():
            require_between(name, getattr(self, name), low, high)


@dataclass(frozen=True, kw_only=True)
class Rules:
    window: Window | None = None
    corridor: Corridor | None = None
    threshold: int = 0  # Obstacle pixels that are let pass, in a frame 960 pixels long.
    ignore: tuple[Zone, ...] = ()

    def __post_init__(self) -> None:
        require_between("threshold", self.threshold, 0, MAX_THRESHOLD)

    @property
    def rectangle(self) -> Window | None:
        """The window in force. A corridor takes the place of the default one."""
        return self.window or (None if self.corridor else DEFAULT_WINDOW)
