"""One verdict for each photo or clip, worked out in a thread that outlives a visit to the page."""

import json
import logging
import threading
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path

from core.batch import Checked, check_file
from core.checker import LaunchChecker
from core.drawing import draw_overlay
from core.files.spreadsheet import to_csv
from core.photos import encode_jpeg, fit_within
from core.reasons import Reason, Verdict
from core.result import CheckResult
from core.site.settings import Settings

PICTURE_PX = 720
MAX_CLIP_PICTURES = 60
FIRST_GAP_S = 0.5  # Between a clip's pictures. It doubles as often as a long clip needs.
SEVERITY = {Verdict.SAFE: 0, Verdict.UNSURE: 1, Verdict.UNSAFE: 2}
COLUMNS = ("path", "time_s", "verdict", "reasons", "obstacle_pixels", "error")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Still:
    time_s: float
    verdict: Verdict
    reasons: list[Reason]
    hint: str | None
    jpeg: bytes

    @classmethod
    def of(cls, result: CheckResult, time_s: float) -> Still:
        picture = fit_within(draw_overlay(result, banner=True), PICTURE_PX)
        jpeg = encode_jpeg(picture, quality=80)
        return cls(time_s, result.verdict, result.reasons, result.hint, jpeg)


@dataclass
class FileCheck:
    """A clip's verdict is that of its worst frame."""

    name: str
    error: str | None = None
    worst: Still | None = None
    length_s: float = 0.0  # To the last frame. A photo has none.
    changes: list[tuple[float, Verdict]] = field(default_factory=list)  # When each verdict began.
    lines: list[str] = field(default_factory=list)  # Each frame's result, as JSON.
    _stills: list[Still] = field(default_factory=list)
    _gap_s: float = FIRST_GAP_S

    @property
    def verdict(self) -> Verdict | None:
        return self.worst.verdict if self.worst and not self.error else None

    @property
    def stills(self) -> list[Still]:
        """In order of time, with the worst among them."""
        by_time = {still.time_s: still for still in [*self._stills, self.worst] if still}
        return [by_time[time_s] for time_s in sorted(by_time)]

    def spans(self) -> Iterator[tuple[float, float, Verdict]]:
        """Start, end and verdict."""
        ends_s = [time_s for time_s, _ in self.changes[1:]] + [self.length_s]
        for (start_s, verdict), end_s in zip(self.changes, ends_s, strict=True):
            yield start_s, end_s, verdict

    def add(self, checked: Checked) -> None:
        self.lines.append(json.dumps(checked.to_json()))
        if (result := checked.result) is None:
            self.error = checked.error
            return
        time_s = self.length_s = checked.time_s or 0.0
        is_change = not self.changes or self.changes[-1][1] is not result.verdict
        is_worst = self.worst is None or SEVERITY[result.verdict] > SEVERITY[self.worst.verdict]
        is_due = not self._stills or time_s - self._stills[-1].time_s >= self._gap_s
        if is_change:
            self.changes.append((time_s, result.verdict))
        # In a long clip, pictures of every flicker would crowd out the rest.
        if is_worst or is_due or (is_change and self._gap_s == FIRST_GAP_S):
            self._keep(Still.of(result, time_s), is_worst=is_worst)

    def _keep(self, still: Still, *, is_worst: bool) -> None:
        self.worst = still if is_worst else self.worst
        self._stills.append(still)
        if len(self._stills) > MAX_CLIP_PICTURES:
            self._stills, self._gap_s = self._stills[::2], self._gap_s * 2


class FileChecks:
    """`folder` gives a folder of the files, which lasts until they have been checked."""

    def __init__(
        self, folder: AbstractContextManager[Path], checker: LaunchChecker, settings: Settings
    ) -> None:
        self.checker, self.settings = checker, settings
        self.files: list[FileCheck] = []  # Those that are done.
        self.current: FileCheck | None = None
        self.count = 0
        self._is_cancelled = False
        self._thread = threading.Thread(target=self._run, args=(folder,), daemon=True)
        self._thread.start()

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    def wait(self, seconds: float | None = None) -> None:
        self._thread.join(seconds)

    def cancel(self) -> None:
        self._is_cancelled = True

    def _run(self, folder: AbstractContextManager[Path]) -> None:
        try:
            with folder as root:
                paths = sorted(root.iterdir())
                self.count = len(paths)
                for path in paths:
                    self._check(path)
        except Exception as error:  # The page must say that the rest were not checked.
            log.exception("checking the files failed")
            cause = error.strerror if isinstance(error, OSError) else "the console's log says why"
            self.files.append(FileCheck("", error=f"Not every file was checked: {cause}."))

    def _check(self, path: Path) -> None:
        if self._is_cancelled:
            return
        file = self.current = FileCheck(path.name)
        for checked in check_file(self.checker, path, self.settings, name=path.name):
            if self._is_cancelled:
                return
            file.add(checked)
        self.files.append(file)


def as_json_lines(files: Iterable[FileCheck]) -> str:
    return "\n".join(line for file in files for line in file.lines)


def as_csv(files: Iterable[FileCheck]) -> bytes:
    """A row for each photo, and for each frame of a clip."""
    rows = (json.loads(line) for file in files for line in file.lines)
    flat = (row | {"reasons": " ".join(row.get("reasons", ()))} for row in rows)
    return to_csv(COLUMNS, ([row.get(name, "") for name in COLUMNS] for row in flat))
