"""Follow things from frame to frame, and weigh the evidence for each over time.

A whitecap dies, and a swimmer stays. What is plain holds at once. What is faint holds once it has
lasted, which is within a second. What has lasted is remembered while a wave hides it.
"""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from core.corridor.geometry import Geometry
from core.live.motion import Motion
from core.obstacles import Obstacle
from core.vision.evidence import DOUBT, PLAIN
from core.vision.findings import Thing

SMALL_PX = 200  # A swimmer or a buoy, which may never be more than faint.
PLAIN_PX = 4000  # So large a doubt is no whitecap.
PATIENCE_S = 0.88  # A doubt that has lasted this long holds.
LOST_AFTER_S = 1.0
LONGEST_MEMORY_S = 3.0
# Something that is never quite doubtful holds if it is there in this share of the frames, for
# this long.
STEADY_SHARE, STEADY_S = 0.8, 0.8
# Doubts that no track ties together hold if this share of the frames has one.
RESTLESS_SHARE = 0.6
# How far a thing may be from where it was, in fractions of the frame: at once, a second, at most.
REACH, REACH_A_SECOND, LONGEST_REACH = 0.006, 0.06, 0.03
FARTHEST = 4  # Corridor lengths. Beyond that, one pixel of waterline is tens of metres.


@dataclass
class Track:
    thing: Thing  # As it was last seen.
    seen_s: deque[float] = field(default_factory=deque)  # Within the last `PATIENCE_S`.
    first_seen_s: float = math.inf
    first_doubt_s: float = math.inf
    last_doubt_s: float = -math.inf
    confirmed_s: float | None = None  # When it began to count.
    motion: Motion | None = None

    def see(self, thing: Thing, time_s: float, geometry: Geometry | None) -> None:
        self.thing, self.first_seen_s = thing, min(self.first_seen_s, time_s)
        _note(self.seen_s, time_s)
        if thing.odds > DOUBT:
            if time_s - self.last_doubt_s > LOST_AFTER_S:
                self.first_doubt_s = time_s
            self.last_doubt_s = time_s
        range_m = thing.obstacle.range_m or math.inf
        if geometry and thing.obstacle.pixels and range_m < FARTHEST * geometry.corridor.length_m:
            self.motion = self.motion or Motion(thing.obstacle)
            self.motion.see(thing.obstacle, time_s, geometry)

    @property
    def memory_s(self) -> float:
        """How long it counts after it was last seen: the longer it has lasted, the longer."""
        if self.confirmed_s is None or self.thing.may_leave:
            return 0.0
        return min(2 * (self.seen_s[-1] - self.first_seen_s), LONGEST_MEMORY_S)


class Tracker:
    def __init__(self) -> None:
        self._tracks: list[Track] = []
        self._frames_s: deque[float] = deque()
        self._doubtful_frames_s: deque[float] = deque()

    def step(
        self, things: Sequence[Thing], time_s: float, geometry: Geometry | None
    ) -> list[Thing]:
        """The things that count now, which may include one that this frame does not show."""
        gap_s = time_s - self._frames_s[-1] if self._frames_s else math.inf
        _note(self._frames_s, time_s)
        self._follow(things, time_s, geometry)
        if any(thing.doubtful_px for thing in things):
            _note(self._doubtful_frames_s, time_s)
        counted = []
        for track in self._tracks:
            unseen_s = time_s - track.seen_s[-1]
            if not unseen_s and track.confirmed_s is None and self._confirms(track, time_s, gap_s):
                track.confirmed_s = time_s
            if track.confirmed_s is not None and unseen_s <= track.memory_s:
                counted.append(_as_counted(track.thing, is_in_view=not unseen_s))
        return counted

    def motions(self, time_s: float) -> list[Motion]:
        known = (track.motion for track in self._tracks if track.motion)
        return [motion for motion in known if time_s - motion.sightings[-1][0] <= LOST_AFTER_S]

    def _confirms(self, track: Track, time_s: float, gap_s: float) -> bool:
        thing, frames = track.thing, len(self._frames_s)
        if thing.odds <= DOUBT:
            is_small = thing.marked_px <= SMALL_PX
            has_lasted = time_s - track.first_seen_s >= STEADY_S
            return is_small and has_lasted and len(track.seen_s) >= STEADY_SHARE * frames
        is_plain = thing.odds >= PLAIN or thing.doubtful_px >= PLAIN_PX
        # The next frame is about as far off as the last, and the hold must not wait for it.
        has_lasted = time_s - track.first_doubt_s + gap_s >= PATIENCE_S
        doubts_s = self._doubtful_frames_s
        is_restless = (
            thing.doubtful_px > 0
            and len(doubts_s) >= RESTLESS_SHARE * frames
            and time_s - doubts_s[0] + gap_s >= PATIENCE_S
        )
        return is_plain or has_lasted or is_restless

    def _follow(self, things: Sequence[Thing], time_s: float, geometry: Geometry | None) -> None:
        self._tracks = [
            track
            for track in self._tracks
            if 0 < time_s - track.seen_s[-1] <= max(LOST_AFTER_S, track.memory_s)
        ]
        closest_first = sorted(
            (_distance(track.thing.obstacle, thing.obstacle), track_number, thing_number)
            for track_number, track in enumerate(self._tracks)
            for thing_number, thing in enumerate(things)
            if _may_be_the_same(track.thing.obstacle, thing.obstacle, time_s - track.seen_s[-1])
        )
        track_of: dict[int, int] = {}
        for _, track_number, thing_number in closest_first:
            if thing_number not in track_of and track_number not in track_of.values():
                track_of[thing_number] = track_number
        for thing_number, thing in enumerate(things):
            if thing_number not in track_of:
                track_of[thing_number] = len(self._tracks)
                self._tracks.append(Track(thing))
            self._tracks[track_of[thing_number]].see(thing, time_s, geometry)


def _note(moments_s: deque[float], time_s: float) -> None:
    moments_s.append(time_s)
    while time_s - moments_s[0] > PATIENCE_S:
        moments_s.popleft()


def _as_counted(thing: Thing, *, is_in_view: bool) -> Thing:
    """All of a thing that counts is doubtful. Only one that is in view can be an obstacle."""
    if is_in_view:
        return thing if thing.odds > DOUBT else replace(thing, doubtful_px=thing.marked_px)
    faded = replace(thing.obstacle, pixels=0)
    return replace(thing, obstacle=faded, doubtful_px=thing.marked_px, obstacle_px=0)


def _may_be_the_same(before: Obstacle, now: Obstacle, elapsed_s: float) -> bool:
    reach = min(REACH + REACH_A_SECOND * elapsed_s, LONGEST_REACH)
    return before.touches(now, within=reach) and abs(before.bottom - now.bottom) < LONGEST_REACH


def _distance(one: Obstacle, other: Obstacle) -> float:
    sides = abs(one.left - other.left) + abs(one.right - other.right)
    return sides + 4 * abs(one.bottom - other.bottom)
