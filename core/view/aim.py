"""A camera's view as it was recorded, and whether a frame still shows it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import cv2
import numpy as np

from core.classes import OBSTACLE, SKY, WATER, Array, Mask, Rgb
from core.corridor.pinhole import Pinhole
from core.rules import Corridor
from core.view import landmarks as marks
from core.view.captions import find_captions, find_housing
from core.view.horizon import Horizon, find_horizon
from core.view.landmarks import Landmarks
from core.vision.evidence import Evidence
from core.vision.findings import pieces

# In reference pixels. Less than the first is noise, and more than the second is not followed.
STILL_PX, FOLLOWED_PX = 1.5, 16.0
FOLLOWING_DOUBT = 0.15  # Of a movement that is followed.
# Without landmarks: the share of the land that may now be water, and of the frame that may have
# changed between water and sky.
LOST_LAND, CHANGED_SEA = 0.5, 0.12
LEAST_LAND_CELLS = 40
WIDE_LAND = 0.25  # Of the frame's width. What is narrower, and has water all round, may sail away.


@dataclass(frozen=True, eq=False)
class View:
    picture: Rgb  # The median of its frames, at reference size.
    classes: Mask  # What each cell usually is.
    land: Array  # The cells that are solid and will stay.
    captions: Array  # Pixels, as is `housing`.
    housing: Array
    horizon: Horizon | None
    landmarks: Landmarks

    @property
    def has_landmarks(self) -> bool:
        return len(self.landmarks) >= marks.LEAST


@dataclass(frozen=True, eq=False)
class Aim:
    """Where a frame points, against a view."""

    has_moved: bool = False  # Farther than can be followed.
    is_proven: bool = False  # By landmarks.
    # From the view's pixels to the frame's.
    movement: Array = field(default_factory=lambda: np.eye(2, 3))

    def applied_to(self, corridor: Corridor, shape_hw: tuple[int, ...]) -> Corridor:
        """The same strip of water, as the camera now sees it."""
        if np.array_equal(self.movement, np.eye(2, 3)):
            return corridor
        height, width = shape_hw[:2]
        before = np.array([width / 2, corridor.horizon * height])
        x, y = self.movement @ (*before, 1)
        turn_deg = math.degrees(math.atan2(self.movement[1, 0], self.movement[0, 0]))
        roll_deg = float(np.clip(corridor.roll_deg + turn_deg, -20, 20))
        level = (y - (x - width / 2) * math.tan(math.radians(roll_deg))) / height
        camera = Pinhole(1, corridor.fov_deg, corridor.horizon, height / width)
        pan_deg, tilt_deg = np.degrees(((x, y) - before) / (camera.focal * width))
        return replace(
            corridor,
            horizon=float(np.clip(level, -1, 1)),
            roll_deg=roll_deg,
            heading_deg=float(np.clip(corridor.heading_deg + pan_deg, -90, 90)),
            horizon_error_deg=min(5, corridor.horizon_error_deg + FOLLOWING_DOUBT * abs(tilt_deg)),
        )

    def shifted(self, mask: Array) -> Array:
        """A mask of the view's pixels, as the frame has them."""
        if np.array_equal(self.movement, np.eye(2, 3)):
            return mask
        size_wh, border = mask.shape[::-1], cv2.BORDER_REPLICATE
        moved = cv2.warpAffine(mask.view(np.uint8), self.movement, size_wh, None, 0, border)
        return moved.view(bool)


def record_view(frames: Sequence[Evidence]) -> View:
    pictures = [frame.rgb for frame in frames]
    picture = np.sort(pictures, axis=0)[len(pictures) // 2].copy()
    votes = [
        np.mean([f.cell_classes == kind for f in frames], axis=0) for kind in (OBSTACLE, WATER, SKY)
    ]
    classes = np.argmax(votes, axis=0).astype(np.uint8)
    captions = find_captions(picture)
    housing = find_housing(picture, _in_pixels(classes == OBSTACLE, picture))
    is_own = cv2.resize((captions | housing).view(np.uint8), classes.shape[::-1]).view(bool)
    land = _land_in((classes == OBSTACLE) & ~is_own, classes)
    landmarks = marks.choose_landmarks(pictures, _in_pixels(land, picture), captions | housing)
    return View(picture, classes, land, captions, housing, _highest_horizon(frames), landmarks)


def _in_pixels(cells: Array, picture: Rgb) -> Array:
    return cv2.resize(cells.view(np.uint8), picture.shape[1::-1]).view(bool)


def _land_in(is_solid: Array, classes: Mask) -> Array:
    """Not a boat, which has water all round it, and not a cloud, which has none near it."""
    height, width = is_solid.shape
    is_by_water = cv2.dilate((classes == WATER).view(np.uint8), np.ones((5, 5), np.uint8))
    land = np.zeros_like(is_solid)
    for rows, columns in pieces(is_solid):
        is_cut_off = rows.max() == height - 1 or columns.min() == 0 or columns.max() == width - 1
        is_wide = np.ptp(columns) > WIDE_LAND * width
        is_far = classes[min(rows.max() + 6, height - 1), columns[-1]] == WATER and (
            (classes[np.maximum(rows - 2, 0), columns] == SKY).sum()
            > np.ptp(columns)
            > 0.08 * width
        )
        if (is_cut_off or is_wide or is_far) and is_by_water[rows, columns].any():
            land[rows, columns] = True
    return land


def _highest_horizon(frames: Sequence[Evidence]) -> Horizon | None:
    """Fog only ever lowers the line. The very highest may be a slip, if no other is near it."""
    found = filter(None, (find_horizon(frame.grey, frame.cell_classes) for frame in frames))
    lines = sorted(found, key=lambda line: line.level)
    if len(frames) < 3:
        return lines[0] if lines else None
    confirmed = (one for one, other in pairwise(lines) if other.level - one.level < 0.004)
    return next(confirmed, None)


def aim_by_landmarks(view: View, rgb: Rgb) -> Aim:
    """Needs only the picture, at reference size."""
    if rgb.shape != view.picture.shape:
        return Aim(has_moved=True)
    if not view.has_landmarks:
        return Aim()
    movement = marks.find_movement(view.landmarks, rgb)
    return Aim(has_moved=True) if movement is None else _followed(movement, view, is_proven=True)


def aim_by_sea(view: View, evidence: Evidence, horizon: Horizon | None) -> Aim:
    """For a view without landmarks. Open sea shows a tilt or a roll, but not a pan."""
    now = evidence.cell_classes
    inland = cv2.erode(view.land.view(np.uint8), np.ones((3, 3), np.uint8)).view(bool)
    if inland.sum() >= LEAST_LAND_CELLS and (now[inland] == WATER).mean() > LOST_LAND:
        return Aim(has_moved=True)
    if horizon is None or view.horizon is None:
        has_changed = ((now == WATER) & (view.classes == SKY)) | (
            (now == SKY) & (view.classes == WATER)
        )
        return Aim(has_moved=bool(has_changed.mean() > CHANGED_SEA))
    height, width = evidence.shape_hw
    pivot = (width / 2, view.horizon.level * height)
    movement: Array = cv2.getRotationMatrix2D(pivot, view.horizon.roll_deg - horizon.roll_deg, 1)
    movement[1, 2] += (horizon.level - view.horizon.level) * height
    aim = _followed(movement, view, is_proven=False)
    # A line that has sunk may be the foot of a fog bank. The higher horizon is the safer one.
    return aim if aim.has_moved or horizon.level < view.horizon.level else Aim()


def _followed(movement: Array, view: View, *, is_proven: bool) -> Aim:
    height, width = view.picture.shape[:2]
    corners = np.array([(0, 0, 1), (width, 0, 1), (0, height, 1), (width, height, 1)])
    farthest_px = np.linalg.norm(corners @ movement.T - corners[:, :2], axis=1).max()
    if farthest_px > FOLLOWED_PX:
        return Aim(has_moved=True)
    if farthest_px < STILL_PX:
        return Aim(is_proven=is_proven)
    return Aim(is_proven=is_proven, movement=movement)
