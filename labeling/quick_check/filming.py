"""Follow the doubtful spots of one frame through the next ones, to see what becomes of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from core.classes import Rgb
from core.obstacles import Obstacle
from core.photos import encode_jpeg, fit_within, resize
from core.result import CheckResult
from core.rules import Window
from core.vision.first_look import FINE_PX
from core.vision.second_look import SURE
from data.sets.partial import overlap
from labeling.quick_check.moments import Filmed, Kind
from labeling.quick_check.spots import Spot

LOOP_S = 1.5
SHORT_HOLD_S = 10.0  # What is sure, and holds for longer than this, needs no asking about.
SHOWN_TO_BOX = 2.5
SMALLEST_SHOWN = 1 / 8  # Of the frame's longer side.
LARGEST_PICTURE_PX = 256


@dataclass
class _Followed:
    spot: Spot
    shown: Window
    pictures: list[Rgb] = field(default_factory=list)
    has_held: bool = False

    @property
    def kind(self) -> Kind:
        if self.has_held:
            return Kind.HOLD
        return Kind.CAME_AND_WENT if self.spot.is_doubtful else Kind.NEAR_MISS


class Film:
    """It keeps the first frame as a JPEG, and small squares of the rest."""

    def __init__(self, spots: Sequence[Spot], rgb: Rgb, time_s: float, *, held_s: float) -> None:
        """`held_s` is how long something has been holding launches already."""
        self.jpeg = encode_jpeg(fit_within(rgb, FINE_PX), quality=88)
        self._followed = [_Followed(spot, _square_round(spot.box, rgb.shape)) for spot in spots]
        self._started_s, self._patience_s = time_s, max(LOOP_S, SHORT_HOLD_S - held_s)
        self._lasted_s = 0.0
        self._has_cleared = False

    def see(self, rgb: Rgb, result: CheckResult, time_s: float) -> None:
        """The first frame too."""
        self._lasted_s = time_s - self._started_s
        holding = holding_in(result)
        self._has_cleared |= not holding
        for each in self._followed:
            each.has_held |= any(overlap(each.spot.box, obstacle) for obstacle in holding)
            if self._lasted_s <= LOOP_S:
                square = rgb[each.shown.slices(rgb.shape)]
                side_px = len(each.pictures[0] if each.pictures else square)
                side_px = min(side_px, LARGEST_PICTURE_PX)
                each.pictures.append(resize(square, (side_px, side_px)).copy())

    @property
    def is_over(self) -> bool:
        is_settled = len(self._worth_asking()) == len(self._followed)
        return self._lasted_s >= (LOOP_S if is_settled else self._patience_s)

    def spots(self) -> list[Filmed]:
        return [
            Filmed(each.spot, each.kind, each.shown, encode_jpeg(np.hstack(each.pictures)))
            for each in self._worth_asking()
        ]

    def _worth_asking(self) -> list[_Followed]:
        return [each for each in self._followed if self._has_cleared or each.spot.odds < SURE]


def holding_in(result: CheckResult) -> list[Obstacle]:
    return [obstacle for obstacle in result.obstacles if obstacle.blocking and result.reasons]


def _square_round(box: Window, shape_hw: tuple[int, ...]) -> Window:
    """As nearly centred on the box as the frame's edges allow."""
    size_wh = np.array([shape_hw[1], shape_hw[0]])
    start, end = np.array([(box.left, box.top), (box.right, box.bottom)]) * size_wh
    wanted_px = max(SHOWN_TO_BOX * max(end - start), SMALLEST_SHOWN * max(size_wh))
    side_px = min(wanted_px, *size_wh)
    corner = np.clip((start + end - side_px) / 2, 0, size_wh - side_px)
    sides = np.concatenate([corner / size_wh, (corner + side_px) / size_wh])
    return Window(*sides.clip(0, 1).tolist())
