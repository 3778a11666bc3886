"""Compare the depth generators and the pilots on harbours that none has seen."""

import json
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from core.errors import InputError
from core.files.atomic import write_atomically
from core.site.home import Home
from core.timing import median_ms
from data.simulator.render import View
from flight.depth import GENERATORS, decode, depth_scores
from flight.harbour import Pilot, fly
from flight.pilots import IMITATORS, pilot_makers
from flight.recordings import record
from flight.runtime import flight_file, load

RESULTS = "trials.json"
RESULTS_FORMAT = 1
_TITLES = {
    "depth-fast": "Fast",
    "depth-unet": "U-Net",
    "straight": "Straight ahead",
    "sections, true depth": "Sections, true depth",
    "sections, depth-fast": "Sections, fast depth",
    "sections, depth-unet": "Sections, U-Net depth",
    "imitation, dense": "Imitation, dense",
    "imitation, cnn": "Imitation, CNN",
    "imitation, cnn3d": "Imitation, 3D CNN",
}
Results = dict[str, Any]


def title_of(name: str) -> str:
    return _TITLES[name]


def save(results: Results, home: Home) -> None:
    content = json.dumps({"format": RESULTS_FORMAT} | results, indent=1)
    write_atomically(home.flight / RESULTS, content.encode())


def stored(home: Home | None) -> Results:
    """The site's own, or else those of the shipped networks."""
    path = flight_file(RESULTS, home)
    try:
        results: Results = json.loads(path.read_bytes())
    except ValueError:
        raise InputError(f"{path}: damaged; run `safelaunch flight compare` again") from None
    if results.get("format", 1) > RESULTS_FORMAT:
        raise InputError(f"{path}: format {results['format']} needs a newer safelaunch")
    return results


def depth_table(results: Results) -> list[dict[str, str]]:
    return [
        {
            "Network": title_of(row["generator"]),
            "RMS error": f"{row['rmse_m']:.1f} m",
            "Relative error": f"{row['relative_error']:.1%}",
            **{f"Within {1.25**n:.2f}×": f"{row[f'within_1.25^{n}']:.1%}" for n in (1, 2, 3)},
            "Time": f"{row['ms']:.1f} ms",
        }
        for row in results["depth"]
    ]


def pilot_table(results: Results) -> list[dict[str, str]]:
    return [
        {
            "Pilot": title_of(row["pilot"]),
            "Collisions": f"{row['collision_rate']:.0%}",
            "Mean distance": f"{row['distance_m']:.0f} m",
            "Time a step": f"{row['ms_a_step']:.1f} ms",
        }
        for row in results["pilots"]
    ]


def compare(home: Home | None, *, flights: int, report: Callable[[str, float], None]) -> Results:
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
