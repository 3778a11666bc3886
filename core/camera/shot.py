"""What a camera gives for each frame."""

from collections.abc import Callable
from dataclasses import dataclass

from core.classes import Rgb


@dataclass(frozen=True, kw_only=True)
class Timing:
    """All that can tell how old a frame is. The reader fills in the first two."""

    arrived_s: float = 0.0
    gap_s: float | None = None  # Since the frame before it.
    stamp_s: float | None = None  # The stream's own time, which starts anew on each connection.
    clock_s: float | None = None  # The camera's clock, which does not.
    backlog_s: float = 0.0  # How long it may have waited behind other frames.
    opening_s: float = 0.0  # How long its connection took to answer.
    decoding_share: float = 0.0  # How much of the reader's recent time went on decoding.


@dataclass(frozen=True)
class Shot:
    # Bytes are a JPEG. They are decoded, and a function is called, only for the newest frame.
    picture: Rgb | bytes | Callable[[], Rgb]
    live: bool = False
    timing: Timing = Timing()
    is_damaged: bool = False
