"""Whole checks of real 1080p frames beside the thesis's pipeline, on one runtime and one core."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby

import cv2
import numpy as np

from console.devtools.benchmark import Bench, Rows, inputs
from core.checker import LaunchChecker
from core.classes import Rgb
from core.photos import read_photo
from core.rules import PRESETS, Rules
from core.site.home import SHIPPED_MODEL
from core.view.survey import Survey
from core.vision import runtime
from data.formats.cases import read_cases, read_corridor_cases
from data.formats.tables import Table
from models.evaluation.sites import survey_sites
from models.extra import require_training_extra

THESIS_EVERY = 5  # Checks. Taking turns, a busy moment does not fall on one of the two alone.
SIMULATED_CHECKS = 100
Job = tuple[Callable[[], Rgb], Rules, Survey | None]  # Decoding is not timed.


def _thesis_pipeline() -> Callable[[Rgb], int]:
    require_training_extra()
    from models.export.model_folder import int8_onnx
    from models.networks.published import PUBLISHED

    # Untrained: the time that int8 arithmetic takes does not depend on the weights.
    session = runtime.open_session(int8_onnx(PUBLISHED["thesis-f"](), [inputs.picture((256, 256))]))

    def obstacle_pixels(frame: Rgb) -> int:
        classes = runtime.run(session, cv2.resize(frame, (256, 256))).argmax(axis=-1)
        return int(np.isin(classes[PRESETS["thesis"].slices(classes.shape)], (0, 3)).sum())

    return obstacle_pixels


def _ms(call: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    call(*arguments)
    return (time.perf_counter() - started) * 1000


def _compared(checker: LaunchChecker, thesis: Callable[[Rgb], int], jobs: Sequence[Job]) -> str:
    ours_ms, theirs_ms = [], []
    for number, (read, rules, survey) in enumerate(jobs):
        frame = read()
        ours_ms.append(_ms(checker.check_by, frame, rules, survey))
        if number % THESIS_EVERY == 0:
            theirs_ms.append(_ms(thesis, frame))
    median_ms, slowest_ms = np.percentile(ours_ms, (50, 99))
    baseline_ms = np.median(theirs_ms)
    return (
        f"median {median_ms:.1f} ms, 99th percentile {slowest_ms:.1f} ms; "
        f"{baseline_ms / median_ms:.1f}x the thesis's {baseline_ms:.1f} ms"
    )


def measure(bench: Bench) -> Rows:
    checker, thesis = LaunchChecker(SHIPPED_MODEL), _thesis_pipeline()
    corridors, photos = read_corridor_cases(Table(bench.data / "test/corridors.csv"))
    surveys = survey_sites(checker, photos)
    # One site and heading after another, as a tower keeps to one.
    corridors.sort(key=lambda case: (case.site, str(case.corridor)))
    windows = [c for c in read_cases(bench.data / "test/cases.csv") if "headland" in c.image.parts]
    simulated = inputs.picture(inputs.FRAMES["1080p"])
    trials: dict[str, list[Job]] = {
        "surveyed corridors": [
            (partial(read_photo, case.image), Rules(corridor=case.corridor), surveys[case.site])
            for case in corridors
        ],
        "the test windows": [
            (partial(read_photo, case.image), Rules(window=case.window), None) for case in windows
        ],
        "the default window, which takes in the foreshore": [
            (partial(read_photo, image), Rules(), None)
            for image, _ in groupby(case.image for case in windows)
        ],
        "the default window, simulated": [(simulated.copy, Rules(), None)] * SIMULATED_CHECKS,
    }
    for name, jobs in trials.items():
        yield f"{name} ({len(jobs)} checks)", _compared(checker, thesis, jobs)
