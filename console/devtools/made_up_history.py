"""A journal of days that never were, for benchmarks, tests and the manual's pictures."""

import json
import math
import time

import numpy as np

from core.reasons import Reason, verdict_of
from core.site.home import Home
from core.site.journal import DAY_S, HOUR_S, Journal, local_time
from core.site.states import State

DOWN, SAFE, BLOCKED, WEAK, CLEARING, FOG, LOST, DARK = range(8)


def _states(day: int) -> list[State | None]:
    """The model and the clear spell change every three months."""
    settings = json.dumps({"threshold": 0, "clear_spell_s": 2 + day // 90})

    def state(*reasons: Reason) -> State:
        return State(
            verdict=verdict_of(reasons),
            reasons=reasons,
            is_night=Reason.TOO_DARK in reasons,
            model=f"made-up-{day // 90}",
            settings=settings,
        )

    holds = (Reason.OBSTACLE, Reason.WEAK_EVIDENCE, Reason.CLEARING, Reason.FOG)
    return [None, state(), *map(state, (*holds, Reason.CAMERA_LOST, Reason.TOO_DARK))]


def fill_journal(home: Home, days: int, *, holds_a_day: int = 360) -> Journal:
    """Until now: flickering holds, nights, and now and then fog or an outage."""
    journal, now, rng = Journal(home.journal), int(time.time()), np.random.default_rng(0)
    for day in range(days):
        start = now - (days - day) * DAY_S
        picks = np.full(DAY_S, SAFE)
        for first in rng.integers(DAY_S - 60, size=holds_a_day):
            length_s = rng.integers(3, 20)
            picks[first : first + length_s] = rng.choice([BLOCKED, BLOCKED, WEAK], length_s)
            picks[first + length_s : first + length_s + 2] = CLEARING
        for fault, chance in ((FOG, 0.15), (LOST, 0.04), (DOWN, 0.02)):
            if rng.random() < chance:
                first = rng.integers(1, DAY_S - 5 * HOUR_S)
                picks[first : first + rng.integers(600, 4 * HOUR_S)] = fault
        then = local_time(start)
        hours = (then.hour + then.minute / 60 + np.arange(DAY_S) / HOUR_S) % 24
        half_day_h = 6 - 2.7 * math.cos(math.tau * (then.timetuple().tm_yday + 10) / 365)
        picks[(abs(hours - 12) > half_day_h) & ~np.isin(picks, (DOWN, LOST))] = DARK
        journal.write_run(start, _states(day), picks)
    return journal
