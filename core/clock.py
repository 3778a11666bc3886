"""The clock that verdicts expire by. Processes share it, and setting the date does not move it."""

import sys
import time


def now_s() -> float:
    if sys.platform == "linux":
        return time.clock_gettime(time.CLOCK_BOOTTIME)  # It also counts time spent suspended.
    return time.monotonic()


def wait_until(moment_s: float) -> None:
    time.sleep(max(0.0, moment_s - now_s()))
