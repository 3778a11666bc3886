"""Progress bars, tables and the check for the training extra."""

import importlib.util
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from core.errors import InputError

TRAINING_MODULES = ("torch", "timm", "onnx", "safetensors")


def require_training_extra() -> None:
    if not all(map(importlib.util.find_spec, TRAINING_MODULES)):
        raise InputError(
            'this needs the "train" extra. In a clone of safelaunch, run: pip install ".[train]"'
        )


def prepare_to_train() -> None:
    """Before torch loads. Training yields the processor to a live check on the same computer."""
    require_training_extra()
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")
    # One core is left to the live check.
    os.environ.setdefault("OMP_NUM_THREADS", str(min(8, max(1, (os.cpu_count() or 2) - 1))))
    if hasattr(os, "nice"):
        os.nice(15)


@contextmanager
def progress_bars() -> Iterator[Callable[[str, float], None]]:
    """Gives a function that takes a task's name and the share of it that is done."""
    from rich.console import Console
    from rich.progress import Progress, TaskID

    tasks: dict[str, TaskID] = {}
    with Progress(console=Console(stderr=True), refresh_per_second=2) as bars:

        def report(name: str, share: float) -> None:
            if name not in tasks:
                tasks[name] = bars.add_task(name, total=1)
            bars.update(tasks[name], completed=share)

        yield report


def table(rows: Sequence[dict[str, Any]]) -> str:
    """As Markdown, which reads well in a terminal too."""
    names = list(rows[0])
    cells = [
        [name.replace("_", " ") for name in names],
        *([str(row[n]) for n in names] for row in rows),
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in cells)
