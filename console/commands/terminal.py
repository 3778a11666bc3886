"""Progress bars, safe text, and the set-up of a process that trains."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from models.extra import require_training_extra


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


def printable(text: object) -> str:
    """A file's name must not steer the terminal."""
    return "".join(c if c.isprintable() else "?" for c in str(text))
