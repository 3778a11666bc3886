"""Notice a picture that has stopped moving."""

from collections import deque

import cv2
import numpy as np

from core.classes import Array
from core.inspection import Inspection

FROZEN_S = 1.4
MIN_CHANGE = 0.25  # Mean grey levels in a block of 16 x 16 pixels.
MIN_CHANGED_SHARE = 0.04  # Of the watched blocks: more than a clock in the corner.


class FreezeWatch:
    """Sea and sensor never repeat. An encoder fed one picture does, but for a key frame's blip."""

    def __init__(self) -> None:
        self._previous: Array | None = None
        self._changes: deque[tuple[float, bool]] = deque()
        self._is_frozen = False

    def is_frozen(self, seen: Inspection, arrived_s: float) -> bool:
        grey, previous = seen.evidence.grey, self._previous
        self._previous = grey
        if previous is None or previous.shape != grey.shape:
            self._changes.clear()
            return False
        blocks_wh = (max(1, grey.shape[1] // 16), max(1, grey.shape[0] // 16))
        difference = cv2.absdiff(grey, previous)[::2, ::2].astype(np.float32)
        change = cv2.resize(difference, blocks_wh, interpolation=cv2.INTER_AREA)
        watched = cv2.resize(seen.watched.view(np.uint8), blocks_wh) > 0
        changed = np.count_nonzero(change[watched] >= MIN_CHANGE)
        self._changes.append((arrived_s, changed > MIN_CHANGED_SHARE * watched.sum()))
        while len(self._changes) > 1 and arrived_s - self._changes[1][0] >= FROZEN_S:
            self._changes.popleft()
        if arrived_s - self._changes[0][0] >= FROZEN_S:
            moves = sum(moved for _, moved in self._changes)
            self._is_frozen = moves < min(3, len(self._changes) / 2)
        return self._is_frozen
