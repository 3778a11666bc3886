"""The rules and the survey as they fall on one frame, once the camera's aim is known."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import cv2
import numpy as np

from core.classes import WATER, Array, Rgb
from core.corridor.coverage import coverage
from core.corridor.geometry import Geometry
from core.rules import Rules
from core.view.aim import Aim, View, aim_by_landmarks, aim_by_sea
from core.view.horizon import Horizon, find_horizon, shows_edge_at
from core.view.survey import FixtureKind, Survey
from core.vision.evidence import CELL_PX, Evidence
from core.vision.findings import covered_by, with_margin

# Of the frame's height. A horizon that is seen between these above the set one is used instead.
RAISED_FROM, RAISED_UP_TO = 0.004, 0.05
HORIZON_SLACK = 0.03  # The same limit, for water that ends in no sharp line.


@dataclass(frozen=True, eq=False)
class Framing:
    rules: Rules
    shape_hw: tuple[int, int]  # At reference size.
    survey: Survey | None = None  # None too if it is of another view.
    aim: Aim = field(default_factory=Aim)
    lost_view: View | None = None  # The view that the camera has moved away from.
    raised_horizon: float | None = None  # Where the water is seen to end, above the set line.
    is_horizon_too_low: bool = False

    @classmethod
    def of(cls, rgb: Rgb, rules: Rules, survey: Survey | None) -> Framing:
        """As far as the picture alone tells, which is enough to know where to look."""
        shape_hw = (rgb.shape[0], rgb.shape[1])
        if survey is None:
            return cls(rules, shape_hw)
        aim = aim_by_landmarks(survey.view, rgb)
        if survey.is_optional and not aim.is_proven:
            return cls(rules, shape_hw)
        return cls(rules, shape_hw, survey)._aimed(aim)

    def is_same_as(self, other: Framing) -> bool:
        """Whether the two have the same maps, so that those need not be drawn again."""
        is_same_view = self.survey is other.survey and self.lost_view is other.lost_view
        is_same_aim = self.aim.is_proven == other.aim.is_proven and np.array_equal(
            self.aim.movement, other.aim.movement
        )
        return (
            is_same_view
            and is_same_aim
            and (self.shape_hw, self.rules) == (other.shape_hw, other.rules)
        )

    def _aimed(self, aim: Aim) -> Framing:
        if aim.has_moved and self.survey:
            return replace(self, aim=aim, survey=None, lost_view=self.survey.view)
        return replace(self, aim=aim)

    def with_the_sea(self, evidence: Evidence) -> Framing:
        """With what the edge of the water adds."""
        framing = self
        if self.survey and not self.survey.view.has_landmarks:
            horizon = find_horizon(evidence.grey, evidence.cell_classes)
            aimed = self._aimed(aim_by_sea(self.survey.view, evidence, horizon))
            framing = self if aimed.is_same_as(self) else aimed
        return framing._with_horizon_checked(evidence)

    def _with_horizon_checked(self, evidence: Evidence) -> Framing:
        """No water lies above the horizon. If that is set too low, every range is too long."""
        if self.geometry is None:
            return self
        corridor = self.geometry.corridor
        if shows_edge_at(evidence.grey, Horizon(corridor.horizon, corridor.roll_deg)):
            return self
        if seen := find_horizon(evidence.grey, evidence.cell_classes):
            if (too_low_by := corridor.horizon - seen.level) <= RAISED_FROM:
                return self
            return replace(
                self, raised_horizon=seen.level, is_horizon_too_low=too_low_by > RAISED_UP_TO
            )
        # With no sharp line, haze may pass for water. A survey knows better than that.
        is_vouched_for = self.aim.is_proven and self.surveyed_horizon is not None
        is_too_low = not is_vouched_for and _has_water_above(self.geometry, evidence)
        return replace(self, is_horizon_too_low=True) if is_too_low else self

    @cached_property
    def geometry(self) -> Geometry | None:
        if self.rules.corridor is None:
            return None
        corridor = self.aim.applied_to(self.rules.corridor, self.shape_hw)
        if self.raised_horizon is not None:
            corridor = replace(corridor, horizon=self.raised_horizon)
        return Geometry(corridor, self.shape_hw[0] / self.shape_hw[1])

    @property
    def surveyed_horizon(self) -> Horizon | None:
        return self.survey.view.horizon if self.survey else None

    @cached_property
    def scenery(self) -> Array | None:
        """The pixels that the survey explains."""
        if self.survey is None or self.survey.scenery is None:
            return None
        return np.asarray(self.aim.shifted(self.survey.excused) | self.survey.cameras_own)

    @property
    def cells_hw(self) -> tuple[int, int]:
        return self.shape_hw[0] // CELL_PX, self.shape_hw[1] // CELL_PX

    @cached_property
    def way(self) -> Array:
        """The cells of the window and of the corridor's water."""
        window = self.rules.rectangle
        way = covered_by((window,) if window else (), self.cells_hw)
        return way | self.geometry.footprint(self.cells_hw) if self.geometry else way

    @cached_property
    def unwatched(self) -> Array:
        """The cells of ignored zones and of scenery."""
        zones = covered_by(self.rules.ignore, self.cells_hw)
        if self.scenery is None:
            return zones
        scenery = cv2.resize(self.scenery.view(np.uint8), self.cells_hw[::-1])
        return np.asarray(zones | scenery.view(bool))

    @cached_property
    def hidden_share(self) -> float:
        """How much of the way is unwatched. In a corridor, it is counted in metres."""
        is_hidden = self.way & self.unwatched
        if self.geometry and is_hidden.any():
            return coverage(self.geometry, self.unwatched).hidden_share
        return int(is_hidden.sum()) / max(1, int(self.way.sum()))

    @cached_property
    def searched(self) -> Array:
        """The cells in which even a faint sign gets a second look."""
        return np.asarray(with_margin(self.way) & ~self.unwatched)

    @cached_property
    def beside(self) -> Array | None:
        """The watched water round a corridor."""
        if self.geometry is None:
            return None
        water = self.geometry.below_horizon(self.cells_hw)
        return np.asarray(water & ~self.unwatched & ~self.searched)

    @property
    def has_something_overhead(self) -> bool:
        """A check does not look closely at the sky, so it takes the survey's word for a wire."""
        waiting = self.survey.waiting if self.survey else []
        overhead = [fixture.box for fixture in waiting if fixture.kind is FixtureKind.OVERHEAD]
        return any(self.way[:, box.slices(self.cells_hw)[1]].any() for box in overhead)


def _has_water_above(geometry: Geometry, evidence: Evidence) -> bool:
    classes = evidence.cell_classes
    height, width = classes.shape
    horizon = geometry.camera.horizon_at((np.arange(width) + 0.5) / width)
    above = (np.arange(height)[:, None] + 0.5) / height < horizon - HORIZON_SLACK
    return bool(((classes == WATER) & above).any(axis=0).mean() > 0.4)
