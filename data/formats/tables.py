"""CSV files of cases, as spreadsheets save them."""

import csv
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from core.errors import InputError

MAX_FILE_MB = 50


@dataclass(frozen=True)
class Row:
    cells: dict[str, str]
    folder: Path

    def number(self, name: str) -> float:
        """Semicolons and tabs may come with decimal commas."""
        text = self.cells.get(name, "")
        try:
            return float(text.replace(",", "."))
        except ValueError:
            raise InputError(f"{name} should be a number, not {text!r}") from None

    def optional_number(self, name: str) -> float | None:
        return self.number(name) if self.cells.get(name) else None

    def word(self, name: str, choices: Sequence[str]) -> str:
        if (word := self.cells.get(name, "").lower()) not in choices:
            raise InputError(f"{name} should be {' or '.join(choices)}, not {word!r}")
        return word

    def file(self, name: str) -> Path:
        """Named relative to the table."""
        if not self.cells.get(name):
            raise InputError(f"names no {name}")
        return self.folder / self.cells[name].replace("\\", "/")


class Table:
    """Its header is the first line with a `truth` column."""

    def __init__(self, path: Path) -> None:
        if path.stat().st_size > MAX_FILE_MB * 1e6:
            raise InputError(f"{path}: a cases file may be at most {MAX_FILE_MB} MB")
        try:
            lines = io.StringIO(path.read_text("utf-8-sig")).readlines()
        except UnicodeDecodeError:
            raise InputError(f"{path}: not UTF-8 text; save it as CSV UTF-8") from None
        self._path = path
        self._start = next((n for n, line in enumerate(lines) if "truth" in line.lower()), 0)
        self._lines = lines[self._start :]
        self._delimiter = max(",;\t", key="".join(self._lines[:1]).count)
        names = next(
            csv.reader(self._lines[:1], delimiter=self._delimiter, skipinitialspace=True), []
        )
        self.header = ["_".join(name.lower().split()) for name in names]

    def parse[T](self, columns: Sequence[str], parse_row: Callable[[Row], T]) -> list[T]:
        if wrong := [name for name in columns if self.header.count(name) != 1]:
            raise InputError(f"{self._path}: needs one column each of {', '.join(wrong)}")
        rows = csv.reader(self._lines[1:], delimiter=self._delimiter, skipinitialspace=True)
        parsed = []
        try:
            for row in rows:
                cells = [cell.strip() for cell in row]
                if any(cells[len(self.header) :]):
                    raise InputError("has more cells than the header")
                if any(cells):
                    named = dict(zip(self.header, cells, strict=False))
                    parsed.append(parse_row(Row(named, self._path.parent)))
        except (ValueError, csv.Error) as error:
            line = self._start + 1 + rows.line_num
            raise InputError(f"{self._path}, line {line}: {error}") from error
        if not parsed:
            raise InputError(f"{self._path}: has no cases")
        return parsed
