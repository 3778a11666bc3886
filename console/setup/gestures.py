"""What a tap or a drag on the picture does to a draft. Places are fractions of the picture."""

import math
from collections.abc import Callable
from dataclasses import astuple, dataclass, replace

import cv2
import numpy as np

from console.setup.draft import Draft
from core.rules import Polygon, Window
from core.view.lens import KnownPoint

Point = tuple[float, float]
GRIP = 0.04  # How near a finger must be to take hold of something.
TAP = 0.012  # A shorter drag is a tap.
LEVELLING_DRAG = 0.25  # A drag this far along the horizon also sets the roll.
MOST_LANDMARKS = 3
LOOP_DETAIL = 0.006  # A drawn loop's corners follow it this closely.


@dataclass(frozen=True)
class Gesture:
    start: Point
    end: Point
    aspect: float
    between: tuple[Point, ...] = ()  # Where the finger went, if that is known.

    @property
    def is_tap(self) -> bool:
        return self._reach < TAP

    @property
    def is_loop(self) -> bool:
        """It came at least a quarter of the way back."""
        return not self.is_tap and math.dist(self.start, self.end) < 0.75 * self._reach

    @property
    def _reach(self) -> float:
        return max(math.dist(self.start, point) for point in (*self.between, self.end))


def _nearest(points: list[Point], to: Point) -> int | None:
    """The number of the one that is in grip."""
    gaps = [math.dist(point, to) for point in points]
    return int(np.argmin(gaps)) if gaps and min(gaps) < GRIP else None


def corners_of(window: Window) -> list[Point]:
    left, top, right, bottom = astuple(window)
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def window_between(one: Point, other: Point) -> Window:
    """At least a hundredth of the picture each way."""
    (left, right), (top, bottom) = (sorted(pair) for pair in zip(one, other, strict=True))
    left, top = min(left, 0.99), min(top, 0.99)
    sides = (left, top, max(right, left + 0.01), max(bottom, top + 0.01))
    return Window(*(round(side, 3) for side in sides))


def drag_window(draft: Draft, gesture: Gesture) -> None:
    """A corner moves by itself, and the inside moves it all. Elsewhere, a new one is drawn."""
    if gesture.is_tap:
        return
    window, (x, y) = draft.settings.rectangle, gesture.start
    corners = corners_of(window) if window else []
    if (held := _nearest(corners, gesture.start)) is not None:
        opposite = corners[(held + 2) % 4]
        draft.change(window=window_between(opposite, gesture.end))
    elif (own := draft.settings.window) and own.left < x < own.right and own.top < y < own.bottom:
        across = float(np.clip(gesture.end[0] - x, -own.left, 1 - own.right))
        down = float(np.clip(gesture.end[1] - y, -own.top, 1 - own.bottom))
        moved = [(corner[0] + across, corner[1] + down) for corner in corners[::2]]
        draft.change(window=window_between(*moved))
    else:
        draft.change(window=window_between(gesture.start, gesture.end))


def drag_horizon(draft: Draft, gesture: Gesture) -> None:
    if (corridor := draft.settings.corridor) is None:
        return
    (x, y), roll_deg = gesture.end, corridor.roll_deg
    across, down = x - gesture.start[0], (y - gesture.start[1]) * gesture.aspect
    if abs(across) > LEVELLING_DRAG:
        roll_deg = round(math.degrees(math.atan(down / across)), 1)
    level = y - (x - 0.5) * math.tan(math.radians(roll_deg)) / gesture.aspect
    draft.change_corridor(horizon=round(level, 4), roll_deg=roll_deg)


def place_landmark(draft: Draft, gesture: Gesture) -> None:
    x, y = gesture.end
    held = _nearest([(point.x, point.y) for point in draft.landmarks], gesture.start)
    if held is not None and not gesture.is_tap:
        draft.landmarks[held] = replace(draft.landmarks[held], x=x, y=y)
    elif len(draft.landmarks) < MOST_LANDMARKS:
        draft.landmarks.append(KnownPoint(x, y, 0))


def draw_zone(draft: Draft, gesture: Gesture) -> None:
    """A loop is a zone, and so are tapped corners once the first is tapped again.

    A straight drag moves a zone's corner, or else spans a rectangle.
    """
    if gesture.is_loop:
        path = np.array([gesture.start, *gesture.between, gesture.end], np.float32)
        outline = cv2.approxPolyDP(path, LOOP_DETAIL, True)[:, 0].astype(float).round(3).tolist()
        if len(outline) >= 3:
            draft.change(ignore=(*draft.settings.ignore, Polygon(tuple(map(tuple, outline)))))
        return
    place = (round(gesture.end[0], 3), round(gesture.end[1], 3))
    if gesture.is_tap:
        if len(draft.corners) >= 3 and _nearest(draft.corners[:1], place) is not None:
            close_zone(draft)
        else:
            draft.corners.append(place)
        return
    zones = list(draft.settings.ignore)
    for number, zone in enumerate(zones):
        corners = corners_of(zone) if isinstance(zone, Window) else list(zone.points)
        if (held := _nearest(corners, gesture.start)) is not None:
            corners[held] = place
            zones[number] = Polygon(tuple(corners))
            break
    else:
        zones.append(window_between(gesture.start, gesture.end))
    draft.change(ignore=tuple(zones))


def take_corner_back(draft: Draft) -> None:
    draft.corners = draft.corners[:-1]


def close_zone(draft: Draft) -> None:
    draft.change(ignore=(*draft.settings.ignore, Polygon(tuple(draft.corners))))
    draft.corners = []


TOOLS: dict[str, Callable[[Draft, Gesture], None]] = {
    "horizon": drag_horizon,
    "landmark": place_landmark,
    "window": drag_window,
    "zone": draw_zone,
}
