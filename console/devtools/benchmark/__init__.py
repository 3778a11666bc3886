"""Benchmarks. Each part yields what it measured, as pairs of text."""

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

PARTS = ("thesis", "python", "command", "http", "page", "live", "fleet", "accuracy", "pasted")
Rows = Iterator[tuple[str, str]]


@dataclass(frozen=True)
class Bench:
    folder: Path
    large: bool


def run_part(part: str, *, large: bool) -> Rows:
    with tempfile.TemporaryDirectory() as folder:
        yield from import_module(f"console.devtools.benchmark.{part}").measure(
            Bench(Path(folder), large)
        )
