"""What a labelling tool says about one photo, and the shapes that it is made of."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from core.classes import Array
from core.errors import InputError

Size = tuple[int, int]  # Width and height.
FARTHEST_PX = 1e6


@dataclass(frozen=True)
class Shape:
    """A filled polygon, unless it is a line or has a stencil."""

    name: str
    points: Array  # x and y. With a stencil: its upper left corner.
    is_line: bool = False
    stencil: Callable[[], Array] | None = None  # True where the shape is. Decoded when painted.
    layer: int = 0  # Higher layers cover lower ones.

    def __post_init__(self) -> None:
        if not isinstance(self.name, str):
            raise TypeError("its name is not text")
        if not (np.abs(self.points) < FARTHEST_PX).all():
            raise InputError("a corner of a shape is not a number, or is far off the photo")
        if self.stencil is None and len(self.points) < (2 if self.is_line else 3):
            raise InputError("a shape has too few corners")


@dataclass(frozen=True)
class Annotation:
    file: Path
    photo_path: str  # As the file gives it. Empty where only the file's own name tells.
    size_wh: Size | None  # None: the points are fractions of the photo's size.
    read: Callable[[], Iterable[Shape | str]]  # A string is a remark for the user.
    is_one_of_many: bool = False  # Its file lists many photos, and is not named after this one.
    is_drawn_upright: bool = False  # The tool is known to follow a photo's EXIF turn.
    author: str = ""  # Where a file has several people's labels of one photo.
    embedded_photo: Callable[[], bytes] | None = None

    def shapes_and_remarks(self) -> tuple[list[Shape], list[str]]:
        with damage_named():
            found = list(self.read())
        remarks = dict.fromkeys(each for each in found if isinstance(each, str))
        return [each for each in found if isinstance(each, Shape)], list(remarks)


@contextmanager
def damage_named() -> Iterator[None]:
    """A file can be wrong in more ways than are worth a message each."""
    try:
        yield
    except InputError:
        raise
    except KeyError as error:
        raise InputError(f"damaged: {error} is missing") from error
    except (IndexError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise InputError(f"damaged: {error}") from error


def corners(numbers: object) -> Array:
    """From pairs, or from a flat list of x and y in turn."""
    return np.array(numbers, float).reshape(-1, 2)


def box(left: float, top: float, right: float, bottom: float) -> Array:
    return corners([left, top, right, top, right, bottom, left, bottom])


def oval(centre: Sequence[float] | Array, radii: Sequence[float] | Array) -> Array:
    angles = np.linspace(0, 2 * np.pi, 90, endpoint=False)
    return np.asarray(np.column_stack([np.cos(angles), np.sin(angles)]) * radii + centre)


def turned(points: Array, degrees: float, *, about: Array) -> Array:
    """Clockwise, as seen on the screen."""
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.asarray((points - about) @ np.array([[cosine, sine], [-sine, cosine]]) + about)


def from_runs(lengths: Sequence[int], shape: tuple[int, int]) -> Array:
    """A stencil, row by row, from the lengths of runs that are off and on in turn."""
    if sum(lengths) != shape[0] * shape[1]:
        raise InputError("a mask does not have the size that it states")
    return np.repeat(np.arange(len(lengths)) % 2 == 1, lengths).reshape(shape)
