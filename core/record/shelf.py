"""Reels on disk: a folder for each hour, and files named after their first and last millisecond."""

import math
from contextlib import suppress
from pathlib import Path

from core.files.atomic import write_atomically
from core.record.reels import Reel
from core.site.journal import HOUR_S


class Shelf:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._bytes_of_hour: dict[int, int] | None = None  # Counted when first needed.

    def _files(self, hour: int) -> list[Path]:
        return sorted((self.folder / str(hour)).glob("[0-9]*-[0-9]*.zip"))

    def hours(self) -> list[int]:
        return sorted(int(path.name) for path in self.folder.glob("*") if path.name.isdecimal())

    def put(self, reel: Reel) -> None:
        hour, content = int(reel.start // HOUR_S), reel.packed()
        name = f"{math.floor(reel.start * 1000):013}-{math.ceil(reel.end * 1000):013}.zip"
        write_atomically(self.folder / str(hour) / name, content)
        if self._bytes_of_hour is not None:
            self._bytes_of_hour[hour] = self._bytes_of_hour.get(hour, 0) + len(content)

    def between(self, start: float, end: float) -> list[Reel]:
        """Those that reach into that time, the oldest first."""
        reels = []
        for hour in range(int(start // HOUR_S) - 1, int(end // HOUR_S) + 1):
            for path in self._files(hour):
                first, last = _span_of(path)
                if first <= end and last >= start:
                    with suppress(FileNotFoundError):  # The cap has just taken it.
                        reels.append(Reel.read(path))
        return reels

    def earliest(self) -> float | None:
        return next((_span_of(p)[0] for hour in self.hours() for p in self._files(hour)), None)

    def _sizes(self) -> dict[int, int]:
        if self._bytes_of_hour is None:
            self._bytes_of_hour = {hour: self._count(hour) for hour in self.hours()}
        return self._bytes_of_hour

    def _count(self, hour: int) -> int:
        return sum(path.stat().st_size for path in self._files(hour))

    @property
    def size_bytes(self) -> int:
        return sum(self._sizes().values())

    def trim(self, cap_bytes: int, *, now: float) -> None:
        """What is farthest from now goes first: the oldest, or what a wrong clock dated ahead."""
        sizes = self._sizes()
        while self.size_bytes > cap_bytes:
            hour = max(sizes, key=lambda each: abs(each - now // HOUR_S))
            for path in self._files(hour)[:1]:
                path.unlink()
            sizes[hour] = self._count(hour)
            if not sizes[hour]:
                del sizes[hour]
                with suppress(OSError):
                    for leftover in (self.folder / str(hour)).glob(".*.part"):
                        leftover.unlink()
                    (self.folder / str(hour)).rmdir()


def _span_of(path: Path) -> tuple[float, float]:
    first, last = path.stem.split("-")
    return int(first) / 1000, int(last) / 1000
