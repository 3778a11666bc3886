"""Rows as text: CSV that a spreadsheet opens as it was written, and Markdown."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import Any


def to_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(header)
    writer.writerows([_as_text(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig", "replace")  # Without the mark, Excel garbles å.


def _as_text(cell: object) -> object:
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else cell


def markdown_table(rows: Sequence[dict[str, Any]]) -> str:
    """It reads well in a terminal too."""
    names = list(rows[0])
    cells = [
        [name.replace("_", " ") for name in names],
        *([str(row[n]) for n in names] for row in rows),
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    padded = (map(str.ljust, line, widths, strict=True) for line in cells)
    return "\n".join(f"| {' | '.join(line)} |" for line in padded)
