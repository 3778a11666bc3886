"""Compare the depth generators and the pilots on harbours that none has seen."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np

from core.site.home import Home
from core.timing import median_ms
from data.simulator.render import View
from flight.depth import GENERATORS, decode, depth_scores
from flight.harbour import Pilot, fly
from flight.pilots import IMITATORS, pilot_makers
from flight.recordings import record
from flight.runtime import load

RESULTS = "trials.json"


def compare(
    home: Home | None, *, flights: int, report: Callable[[str, float], None]
) -> dict[str, Any]:
    seen = record(range(1000, 1000 + max(2, flights // 3)))
    batches = np.array_split(np.arange(len(seen.frames)), len(seen.frames) // 32 + 1)
    depth, confusion, pilots = [], {}, []
    for name in GENERATORS:
        generator = load(name, home)
        guesses = np.concatenate([generator(seen.squares(picks))[:, 0] for picks in batches])
        scores = depth_scores(decode(guesses), decode(seen.depths.astype("f")))
        depth.append(
            {"generator": name, **scores, "ms": median_ms(generator, seen.squares(np.arange(1)))}
        )
    for name in IMITATORS:
        network = load(f"pilot-{name}", home)
        turns = np.concatenate([network(seen.stacks(picks)).argmax(axis=1) for picks in batches])
        confusion[name] = np.bincount(seen.turns * 3 + turns, minlength=9).reshape(3, 3).tolist()
    for name, make in pilot_makers(home).items():
        step_s: list[float] = []
        outcomes = []
        for seed in range(flights):
            outcomes.append(fly(seed, _timed(make(), step_s)))
            report(name, (seed + 1) / flights)
        pilots.append(
            {
                "pilot": name,
                "collision_rate": round(float(np.mean([f.collided for f in outcomes])), 3),
                "distance_m": round(float(np.mean([f.distance_m for f in outcomes])), 1),
                "ms_a_step": round(1000 * float(np.median(step_s)), 2),
            }
        )
    return {"flights": flights, "depth": depth, "pilots": pilots, "confusion": confusion}


def _timed(pilot: Pilot, step_s: list[float]) -> Pilot:
    def steer(view: View) -> float:
        started = time.thread_time()
        turn = pilot(view)
        step_s.append(time.thread_time() - started)
        return turn

    return steer
