import time

import pytest

from console.devtools import rig


def until(engine, *words):
    seen = set()

    def look():
        state = engine.read().to_json()
        seen.update(now := {state["verdict"], *state["reasons"]})
        return state if now & set(words) else None

    try:
        return rig.wait_for(look)
    except TimeoutError:
        pytest.fail(f"waited for {words}, saw {seen}")


def verdicts_for(engine, seconds):
    """Every verdict and reason that it gives in that time."""
    seen, until_s = set(), time.monotonic() + seconds
    while time.monotonic() < until_s:
        reading = engine.read()
        seen |= {reading.verdict, *reading.reasons}
        time.sleep(0.02)
    return seen
