"""A site learns from 100 quick checks: `site/first-visit` teaches, and the second visit tests.

Each photo is shown to the console's picker through six windows on its lower half, and its label
stands in for the person who answers. Nothing else of the labels is used.
"""

import subprocess
import time
from collections import Counter
from itertools import product
from pathlib import Path

import numpy as np

from console.devtools.benchmark import Bench, Rows
from console.devtools.rig import SAFELAUNCH
from core.camera.capture import Frame
from core.camera.shot import Timing
from core.checker import LaunchChecker
from core.classes import OBSTACLE, Mask, Rgb
from core.judging import judge
from core.live.current_verdict import Sighting
from core.live.look_ahead import Forecast
from core.result import CheckResult
from core.rules import Window
from core.site.home import SHIPPED_MODEL, Home
from data.formats.pairs import find_pairs
from labeling.intake import Intake
from labeling.quick_check.answers import give_answer
from labeling.quick_check.collector import Picker
from labeling.quick_check.filming import LOOP_S
from labeling.quick_check.moments import Moments
from labeling.quick_check.spots import Answer, Spot
from labeling.store import LabelStore
from models.evaluation.scoring import load_test_set, score

ANSWERS, MINUTES = 100, 10
WINDOWS = [
    Window(left, top, left + 0.34, top + 0.25)
    for top, left in product((0.5, 0.75), (0, 0.33, 0.66))
]
FIRST_DAY, DAY_S = 1.7e9, 86_400
TESTS = ("site/second-visit", "test/cases.csv", "test/objects.csv")


def show_briefly(picker: Picker, rgb: Rgb, result: CheckResult, *, day: int) -> None:
    """As if what the photo shows had come and gone, on a day of its own."""
    for after_s, seen in ((0, result), (LOOP_S + 1, judge(result.inspection, things=[]))):
        time_s = day * DAY_S + after_s
        frame = Frame(rgb, Timing(arrived_s=time_s), (rgb.shape[1], rgb.shape[0]), live=True)
        picker.see(Sighting(frame, seen, Forecast()), taken=FIRST_DAY + time_s)


def collect(home: Home, checker: LaunchChecker, folder: Path) -> list[Mask]:
    """Gives the label for each day."""
    picker, labels = Picker(home), list[Mask]()
    for pair in find_pairs(folder):
        rgb, label = pair.read()
        for window in WINDOWS:
            show_briefly(picker, rgb, checker.check(rgb, window), day=len(labels))
            labels.append(label)
    return labels


def _answer_by(label: Mask, spot: Spot) -> Answer:
    if not (label[spot.box.slices(label.shape)] == OBSTACLE).any():
        return Answer.NOTHING
    outline = np.ones_like(label)
    spot.paint(outline, Answer.SOMETHING)
    is_mostly_solid = (label[outline == OBSTACLE] == OBSTACLE).mean() > 0.5
    return Answer.SOMETHING if is_mostly_solid else Answer.CANNOT_TELL


def answer_from_labels(home: Home, checker: LaunchChecker, folder: Path) -> Counter[Answer]:
    labels, moments = collect(home, checker, folder), Moments(home)
    intake, answers = Intake(LabelStore(home), checker, "benchmark"), Counter[Answer]()
    for moment in moments.waiting()[:ANSWERS]:
        label = labels[round((moment.taken - FIRST_DAY) / DAY_S)]
        answer = _answer_by(label, moments.spot(moment.id))
        give_answer(moments, intake, moment.id, answer)
        answers[answer] += 1
    return answers


def measure(bench: Bench) -> Rows:
    data, home, old = bench.data, Home(bench.folder), LaunchChecker(SHIPPED_MODEL)
    answers = answer_from_labels(home, old, data / "site/first-visit")
    yield "answers", ", ".join(f"{n} {answer.replace('_', ' ')}" for answer, n in answers.items())
    started = time.perf_counter()
    command = [*SAFELAUNCH, "retrain", "--minutes", str(MINUTES), "--home", str(home.root)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    said = (done.stdout or done.stderr).strip().splitlines()[0]
    yield f"retrain --minutes {MINUTES}", f"{(time.perf_counter() - started) / 60:.1f} min. {said}"
    new = LaunchChecker(home.model_in_use())
    for name in TESTS:
        cases, _ = load_test_set(data / name)
        before, after = score(old, cases), score(new, cases)
        for kind, rate in before.rates.items():
            if rate.total:
                change = f"{rate.count} to {after.rates[kind].count} of {rate.total}"
                yield f"{name}: {kind.replace('_', ' ')}", change
        new_misses = sum(now.case.blocked and now.is_wrong for now in after.changes_from(before))
        yield f"{name}: new misses", str(new_misses)
