"""Stopwatches for benchmarks."""

import statistics
import time
from collections.abc import Callable
from typing import Any


def median_ms(job: Callable[..., object], *arguments: Any, seconds: float = 1.0) -> float:
    """Wall time, after one run to warm up, over at least three runs."""
    job(*arguments)
    times: list[float] = []
    while len(times) < 3 or sum(times) < seconds:
        started = time.perf_counter()
        job(*arguments)
        times.append(time.perf_counter() - started)
    return round(1000 * statistics.median(times), 2)
