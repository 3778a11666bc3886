"""A site's survey: its view, what is scenery in it, and what stood in the way when it was made."""

from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from functools import cached_property

import numpy as np

from core.classes import Array
from core.rules import Window
from core.view.aim import View


class FixtureKind(StrEnum):
    ON_WATER = auto()  # A moored boat, a buoy, a skerry, or a pier that comes in from the side.
    OVERHEAD = auto()  # A wire or a bridge.


@dataclass(frozen=True)
class Fixture:
    """Something that stood in the way all through a survey. It is not learned by itself."""

    number: int  # From 1.
    kind: FixtureKind
    box: Window


@dataclass(frozen=True, eq=False)
class Scenery:
    """Maps of pixels at reference size."""

    land: Array  # Wherever land or its plants were seen.
    fixture_numbers: Array  # 0 where there is none.
    fixtures: tuple[Fixture, ...]


@dataclass(frozen=True)
class Survey:
    name: str  # Of its file, and made from its content.
    view: View = field(compare=False, repr=False)
    # None where only the view was recorded, to guard the aim. Then nothing is excused.
    scenery: Scenery | None = field(compare=False, repr=False, default=None)
    # Some of its frames as JPEG, at the camera's resolution, for the proof.
    photos: tuple[bytes, ...] = field(compare=False, repr=False, default=())
    accepted: tuple[int, ...] = ()  # The fixtures that a person has said are scenery.
    # A command has given a window or a camera of its own, so another view is no fault.
    is_optional: bool = False

    @property
    def fixtures(self) -> tuple[Fixture, ...]:
        return self.scenery.fixtures if self.scenery else ()

    @property
    def waiting(self) -> list[Fixture]:
        return [fixture for fixture in self.fixtures if fixture.number not in self.accepted]

    @cached_property
    def excused(self) -> Array:
        """The pixels of scenery, which stay where they are when the camera sways."""
        if self.scenery is None:
            return np.zeros(self.view.picture.shape[:2], bool)
        return np.asarray(self.scenery.land | np.isin(self.scenery.fixture_numbers, self.accepted))

    @cached_property
    def cameras_own(self) -> Array:
        """The pixels of captions and housing, which move with the camera."""
        is_own = self.view.captions | self.view.housing
        return np.asarray(is_own & (self.scenery is not None))

    def accepting(self, number: int, *, is_accepted: bool = True) -> Survey:
        others = set(self.accepted) - {number}
        return replace(self, accepted=tuple(sorted(others | {number} if is_accepted else others)))
