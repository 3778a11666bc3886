"""Benchmarks. Each part yields what it measured, as pairs of text."""

import os
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from core.errors import InputError

PARTS = (
    "thesis",
    "python",
    "command",
    "http",
    "page",
    "strokes",
    "live",
    "load",
    "slow",
    "imports",
    "quick_check",
    "teaching",
    "record",
    "fleet",
    "traffic",
    "accuracy",
    "pasted",
)
Rows = Iterator[tuple[str, str]]


@dataclass(frozen=True)
class Bench:
    folder: Path
    large: bool

    @property
    def data(self) -> Path:
        """The public data, for the parts that are judged on real footage."""
        folder = Path(os.environ.get("SAFELAUNCH_DATA", "missing")).resolve()
        if not (folder / "test/spells.csv").exists():
            raise InputError("needs the public data: point SAFELAUNCH_DATA at it")
        return folder


def run_part(part: str, *, large: bool) -> Rows:
    with tempfile.TemporaryDirectory() as folder:
        yield from import_module(f"console.devtools.benchmark.{part}").measure(
            Bench(Path(folder), large)
        )
