"""A whole 1080p check beside the thesis's pipeline: same runtime, same int8 scheme, one core."""

import statistics
from collections.abc import Callable

import cv2
import numpy as np

from console.devtools.benchmark import Bench, Rows, inputs
from core.checker import LaunchChecker
from core.rules import PRESETS
from core.site.home import SHIPPED_MODEL
from core.timing import median_ms
from core.vision import runtime
from flight.rehearsal import OWN_CORRIDOR
from models.extra import require_training_extra

ROUNDS = 7


def measure(bench: Bench) -> Rows:
    require_training_extra()
    from models.export.model_folder import int8_onnx
    from models.networks.published import PUBLISHED

    frame, checker = inputs.picture(inputs.FRAMES["1080p"]), LaunchChecker(SHIPPED_MODEL)
    busy = frame.copy()
    busy[::40, ::40] = 0
    # Untrained: the time that int8 arithmetic takes does not depend on the weights.
    network = int8_onnx(PUBLISHED["thesis-f"](), [cv2.resize(frame, (256, 256))])
    session = runtime.open_session(network)

    def thesis() -> int:
        classes = runtime.run(session, cv2.resize(frame, (256, 256))).argmax(axis=-1)
        return int(np.isin(classes[PRESETS["thesis"].slices(classes.shape)], (0, 3)).sum())

    jobs: dict[str, Callable[[], object]] = {
        "the thesis's pipeline (model f)": thesis,
        "check, default window": lambda: checker.check(frame),
        "check, default window, edges all over the sky": lambda: checker.check(busy),
        "check, the thesis's window": lambda: checker.check(frame, PRESETS["thesis"]),
        "check, corridor": lambda: checker.check(frame, corridor=OWN_CORRIDOR),
    }
    # In turns, so that a busy moment does not fall on one of them alone.
    rounds = [[median_ms(job, seconds=0.25) for job in jobs.values()] for _ in range(ROUNDS)]
    times = [statistics.median(column) for column in zip(*rounds, strict=True)]
    for name, took_ms in zip(jobs, times, strict=True):
        yield name, f"{took_ms:.1f} ms, {times[0] / took_ms:.1f}x"
