"""Has the water really changed? Noise, an encoder's blots and a loop all make frames differ."""

import math
from collections import deque

import cv2
import numpy as np

from core.classes import WATER, Array
from core.inspection import Inspection

BLOCK_PX = 8  # Noise averages out over a block, and a wave does not.
MOST_BLOCKS = 600
LEAST_WATER_BLOCKS = 20
# A frame is compared with every one between these ages. Any loop that is shorter is found.
YOUNGEST_S, OLDEST_S = 0.75, 20.0
# A block's mean change, in grey levels, must pass each of these.
LEAST_CHANGE = 0.12
OVER_NOISE = 1.6
OF_TEXTURE, ENOUGH_CHANGE = 0.3, 0.55  # An encoder that sharpens a still changes less than this.
REPEAT = 0.45  # A frame repeats an old one if it is this much nearer to it than to those round it.
FREEZES_AFTER_S, THAWS_AFTER_S = 0.4, 1.2


class FreezeWatch:
    def __init__(self) -> None:
        self.is_frozen = False
        self.has_seen_motion = False  # Until it has, nothing is safe.
        self._earlier: deque[tuple[float, Array]] = deque()  # Time, and the blocks' means.
        self._previous_grey: Array | None = None
        self._changed_s = math.inf  # When the water last differed at all from the frame before.
        self._run: tuple[bool, float] = (True, math.inf)  # Whether frames are new, and since when.

    def see(self, seen: Inspection, time_s: float) -> None:
        if not seen.shows_the_view:
            return
        grey, previous = seen.evidence.grey, self._previous_grey
        self._previous_grey = grey
        blocks = _block_means(grey)
        if previous is None or previous.shape != grey.shape:
            self._earlier.clear()
            self._changed_s = math.inf
        elif time_s - self._earlier[0][0] >= YOUNGEST_S:
            places = _water_blocks(seen, blocks.shape)
            self._note(self._is_new(blocks, places, _noise(grey, previous, places), time_s), time_s)
            self._note_a_standstill(blocks, places, time_s)
        self._earlier.append((time_s, blocks))
        while time_s - self._earlier[0][0] > OLDEST_S:
            self._earlier.popleft()

    def _is_new(self, blocks: Array, places: Array, noise: float, time_s: float) -> bool:
        before = np.array([earlier.take(places) for _, earlier in self._earlier])
        changes = before - blocks.take(places)
        # Less what the exposure did to all of them.
        distances = np.abs(changes - changes.mean(axis=1, keepdims=True)).mean(axis=1)
        old_enough = sum(time_s - then_s >= YOUNGEST_S for then_s, _ in self._earlier)
        nearest = int(distances[:old_enough].argmin())
        texture = np.median(np.abs(blocks - cv2.blur(blocks, (5, 5))).take(places))
        needed = max(
            LEAST_CHANGE,
            OVER_NOISE * noise,
            min(OF_TEXTURE * texture, ENOUGH_CHANGE),
            REPEAT * self._farthest_round(nearest, distances),
        )
        return bool(distances[nearest] > needed)

    def _farthest_round(self, nearest: int, distances: Array) -> float:
        """A repeat stands out from the frames on both sides of it.

        The water from before a boat crossed stands out only from the later frames, with the boat.
        """
        later = float(distances[nearest:].max())
        watched_before_s = self._earlier[nearest][0] - self._earlier[0][0]
        if watched_before_s < YOUNGEST_S:
            return later
        return min(later, float(distances[:nearest].max()))

    def _note(self, is_new: bool, time_s: float) -> None:
        was_new, since_s = self._run
        since_s = min(since_s, time_s) if is_new == was_new else time_s
        self._run = is_new, since_s
        if time_s - since_s >= (THAWS_AFTER_S if is_new else FREEZES_AFTER_S):
            self.is_frozen = not is_new
        self.has_seen_motion |= is_new and not self.is_frozen

    def _note_a_standstill(self, blocks: Array, places: Array, time_s: float) -> None:
        """Calm water can look much as it did, but never exactly, so that needs no second wait."""
        _, previous = self._earlier[-1]
        if not np.array_equal(blocks.take(places), previous.take(places)):
            self._changed_s = time_s
        elif time_s - self._changed_s >= YOUNGEST_S:
            self.is_frozen = True


def _block_means(grey: Array) -> Array:
    rows, columns = (max(1, side // BLOCK_PX) for side in grey.shape)
    whole = grey[: rows * BLOCK_PX, : columns * BLOCK_PX].astype(np.float32)
    return cv2.resize(whole, (columns, rows), interpolation=cv2.INTER_AREA)


def _water_blocks(seen: Inspection, blocks_hw: tuple[int, ...]) -> Array:
    """Some of those in the way, by their flat index. A running clock is never on them."""
    is_water = seen.evidence.cell_classes == WATER
    for cells in (is_water & seen.watched, is_water, np.ones_like(is_water)):
        places = np.flatnonzero(cv2.resize(cells.view(np.uint8), (blocks_hw[1], blocks_hw[0])))
        if len(places) >= LEAST_WATER_BLOCKS:
            break
    return places[:: len(places) // MOST_BLOCKS + 1]


def _noise(grey: Array, previous: Array, places: Array) -> float:
    """How much a block's mean would change if all the change in its pixels were noise."""
    rows, columns = np.divmod(places, max(1, grey.shape[1] // BLOCK_PX))
    pixels = rows * BLOCK_PX, columns * BLOCK_PX
    return float(np.abs(grey[pixels] - previous[pixels].astype(np.float32)).mean()) / BLOCK_PX
