"""Our model beside the published networks, on one test set and one core."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import plotly.graph_objects as go

from core.checker import LaunchChecker
from core.classes import Array, Rgb
from core.rules import DEFAULT_WINDOW
from core.site.home import SHIPPED_MODEL
from core.timing import median_ms
from core.vision import runtime
from core.vision.first_look import FirstLook
from data.formats.pairs import Pair
from data.sets.corpus import source_of
from models.evaluation.scoring import load_test_set, score
from models.export.model_folder import float_onnx, with_byte_input
from models.registry import OURS
from models.training.candidates import Training, build
from models.training.loop import Budget, Progress


def compare_networks(
    architectures: Sequence[str],
    pairs: list[Pair],
    test_set: Path,
    *,
    out: Path,
    minutes: float,
    report: Callable[[str, float], None],
) -> Iterator[dict[str, Any]]:
    """Ours is the shipped model. The others are trained for `minutes` each, and kept in `out`."""
    cases, test_pairs = load_test_set(test_set)
    budget = Budget(minutes=minutes)
    for name in architectures:

        def tell(progress: Progress, name: str = name) -> None:
            report(name, progress.share_of(budget))

        training, sources = Training(out / name, budget, 0, tell), [source_of("training", pairs, 1)]
        folder = (
            SHIPPED_MODEL if name == OURS else next(training.candidates(name, sources, start=None))
        )
        checker, record = LaunchChecker(folder), runtime.read_record(folder)
        network = build(name, folder)
        exact = runtime.open_session(with_byte_input(float_onnx(network), network))
        float_ms = _look_ms(partial(runtime.run, exact), network.fixed_side_px)
        int8_ms = _look_ms(checker.first_look, network.fixed_side_px)
        if network.fixed_side_px:
            checker.first_look = _Remembering(folder)
        scores = score(checker, cases, test_pairs)
        yield {
            "network": name,
            "parameters": record["parameters"],
            "steps": record["training"]["steps"],
            "pixel_accuracy": round(scores.pixel_scores.get("pixel_accuracy", np.nan), 3),
            "obstacle_iou": round(scores.pixel_scores.get("iou_obstacle", np.nan), 3),
            **{kind: f"{rate.count}/{rate.total}" for kind, rate in scores.rates.items()},
            "float_ms": float_ms,
            "int8_ms": int8_ms,
        }


class _Remembering(runtime.ProvenNetwork):
    """A network that sees the whole frame gives one answer for all of a photo's windows."""

    _last: tuple[Rgb, Array] | None = None

    def __call__(self, rgb: Rgb) -> Array:
        if self._last is None or not np.array_equal(rgb, self._last[0]):
            self._last = rgb, super().__call__(rgb)
        return self._last[1]


def _look_ms(network: Callable[[Rgb], Array], side_px: int | None) -> float:
    frame = np.zeros((1080, 1920, 3), np.uint8)

    def look() -> None:
        FirstLook(network, frame, fixed_side_px=side_px).at_window(DEFAULT_WINDOW)

    return round(median_ms(look), 1)


def plot(rows: Sequence[dict[str, Any]]) -> go.Figure:
    def wrong(row: dict[str, Any]) -> int:
        return sum(int(row[kind].split("/")[0]) for kind in ("miss", "small_miss", "false_hold"))

    points = go.Scatter(
        x=[row["int8_ms"] for row in rows],
        y=[wrong(row) for row in rows],
        text=[f"{row['network']} ({row['steps']} steps)" for row in rows],
        mode="markers+text",
        textposition="top center",
    )
    axes = {
        "xaxis": {"title": "int8, ms a 1080p frame", "type": "log"},
        "yaxis": {"title": "wrong windows"},
    }
    return go.Figure([points], axes)
