"""What only a run of frames can show: a frozen picture, and a speck that comes and goes."""

from collections import deque

import cv2
import numpy as np

from core.classes import Array
from core.obstacles import Obstacle
from core.reasons import Reason
from core.result import CheckResult

FROZEN_S = 1.4
MIN_CHANGE = 0.25  # Mean grey levels in a block of 16 x 16 pixels.
MIN_CHANGED_SHARE = 0.04  # Of the watched blocks: more than a clock in the corner.
FAINT_CONFIDENCE = 0.8
FAINT_PIXELS = 40
SAME_PLACE = 0.02
REMEMBERED_FRAMES = 3


class FreezeWatch:
    """Sea and sensor never repeat. An encoder fed one picture does, but for a key frame's blip."""

    def __init__(self) -> None:
        self._previous: Array | None = None
        self._changes: deque[tuple[float, bool]] = deque()
        self._is_frozen = False

    def is_frozen(self, result: CheckResult, arrived_s: float) -> bool:
        grey, previous = result.evidence.grey, self._previous
        self._previous = grey
        if previous is None or previous.shape != grey.shape:
            self._changes.clear()
            return False
        blocks_wh = (max(1, grey.shape[1] // 16), max(1, grey.shape[0] // 16))
        difference = cv2.absdiff(grey, previous)[::2, ::2].astype(np.float32)
        change = cv2.resize(difference, blocks_wh, interpolation=cv2.INTER_AREA)
        watched = cv2.resize(result.watched.view(np.uint8), blocks_wh) > 0
        changed = np.count_nonzero(change[watched] >= MIN_CHANGE)
        self._changes.append((arrived_s, changed > MIN_CHANGED_SHARE * watched.sum()))
        while len(self._changes) > 1 and arrived_s - self._changes[1][0] >= FROZEN_S:
            self._changes.popleft()
        if arrived_s - self._changes[0][0] >= FROZEN_S:
            moves = sum(moved for _, moved in self._changes)
            self._is_frozen = moves < min(3, len(self._changes) / 2)
        return self._is_frozen


class FlickerWatch:
    """Glitter makes faint specks that are gone a frame later. A buoy stays where it is."""

    def __init__(self) -> None:
        self._earlier: deque[list[Obstacle]] = deque(maxlen=REMEMBERED_FRAMES)

    def is_flicker(self, result: CheckResult) -> bool:
        specks = [obstacle for obstacle in result.obstacles if obstacle.blocking]
        earlier = [obstacle for frame in self._earlier for obstacle in frame]
        self._earlier.append(specks)
        return (
            result.reasons in ([Reason.OBSTACLE], [Reason.WEAK_EVIDENCE])
            and result.obstacle_pixels <= FAINT_PIXELS
            and all(speck.confidence < FAINT_CONFIDENCE for speck in specks)
            and not any(
                speck.touches(old, within=SAME_PLACE) for speck in specks for old in earlier
            )
        )
