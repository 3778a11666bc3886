"""A picture of every second, within a fixed number of bytes a day."""

import threading
from collections import deque
from dataclasses import dataclass
from typing import Any

from core.classes import Rgb
from core.corridor.geometry import Geometry
from core.live.current_verdict import Sighting
from core.obstacles import Obstacle
from core.photos import encode_jpeg
from core.record.reels import Encoder, Reel, decoded
from core.record.shelf import Shelf
from core.rules import Window
from core.site import first_journal
from core.site.home import Home
from core.site.journal import Journal

KILOBITS_A_SECOND = 44
# The encoder aims lower. Where it cannot, as with a picture of noise, seconds are left out.
MOST_BYTES_A_SECOND, BURST_BYTES = 6_000, 100_000
REEL_S = 30
DARK_EVERY_S = 10
SHARP_BYTES = 7_000_000  # The last minute or two stay in memory as JPEG, which labels better.
MOST_BOXES = 12


@dataclass(frozen=True)
class Sight:
    """The little of a checked frame that history needs. A whole one is ten megabytes."""

    at: float
    rgb: Rgb
    obstacles: list[Obstacle]
    geometry: Geometry | None
    window: Window | None
    is_dark: bool

    @classmethod
    def of(cls, sighting: Sighting, at: float, *, is_dark: bool) -> Sight:
        result = sighting.result
        geometry, window = result.inspection.geometry, result.rules.rectangle
        return cls(round(at, 3), result.evidence.rgb, result.obstacles, geometry, window, is_dark)

    def marks(self) -> dict[str, Any]:
        """In fractions of the frame."""

        def sides(box: Obstacle | Window) -> list[float]:
            return [round(side, 3) for side in (box.left, box.top, box.right, box.bottom)]

        blocking = [obstacle for obstacle in self.obstacles if obstacle.blocking][:MOST_BOXES]
        return {
            "window": self.window and sides(self.window),
            "corridor": self.geometry and self.geometry.outline().round(3).tolist(),
            "obstacles": [sides(obstacle) for obstacle in blocking if obstacle.pixels],
            "doubts": [sides(obstacle) for obstacle in blocking if not obstacle.pixels],
        }


@dataclass(frozen=True)
class Still:
    at: float
    jpeg: bytes
    marks: dict[str, Any]
    with_overlay: bytes | None = None  # A snapshot of format 1 has this in place of marks.


class Pictures:
    def __init__(self, home: Home) -> None:
        self._home, self.shelf = home, Shelf(home.pictures)
        self.unsaved: deque[Reel] = deque(maxlen=4)
        self._encoder = Encoder(fps=1, kilobits_a_second=KILOBITS_A_SECOND)
        self._reel: Reel | None = None
        self._allowance, self._last_at = float(BURST_BYTES), 0.0
        self._sharp: deque[Still] = deque()
        self._lock = threading.Lock()  # Over `_sharp`.

    def add(self, sight: Sight) -> None:
        elapsed_s = abs(sight.at - self._last_at)
        if sight.is_dark and elapsed_s < DARK_EVERY_S:
            return
        self._allowance = min(BURST_BYTES, self._allowance + elapsed_s * MOST_BYTES_A_SECOND)
        self._last_at = sight.at
        still = Still(sight.at, encode_jpeg(sight.rgb), sight.marks())
        with self._lock:
            self._sharp.append(still)
            while sum(len(each.jpeg) for each in self._sharp) > SHARP_BYTES:
                self._sharp.popleft()
        self.end_reel_if_due(sight.at)
        if self._allowance > 0:
            reel = self._reel = self._reel or Reel(sight.at, sight.at)
            reel.end = sight.at
            self._allowance -= len(self._encoder.add(reel, sight.rgb, sight.at, still.marks).video)

    def end_reel_if_due(self, now: float) -> None:
        if self._reel and not self._reel.end <= now < self._reel.start + REEL_S:
            self.end_reel()

    def end_reel(self) -> None:
        if self._reel and self._reel.pictures:
            self.unsaved.append(self._reel)
        self._reel = None

    def at(self, second: int) -> Still | None:
        """The picture of that second, or else the last of a few seconds before."""

        def is_near(at: float) -> bool:
            return second - DARK_EVERY_S <= at < second + 1

        with self._lock:
            sharp = [still for still in self._sharp if is_near(still.at)]
        if sharp:
            return sharp[-1]
        for reel in reversed(self.shelf.between(second - DARK_EVERY_S, second + 1)):
            if near := [n for n, picture in enumerate(reel.pictures) if is_near(picture.at)]:
                picture, rgb = reel.pictures[near[-1]], decoded(reel.pictures, near[-1])
                return Still(picture.at, encode_jpeg(rgb, quality=90), picture.marks)
        with Journal(self._home.journal).database.open() as db:
            snapshot = first_journal.snapshot_at(db, second)
        return Still(snapshot[0], snapshot[1], {}, snapshot[2]) if snapshot else None
