"""Check photos, folders and videos, one result at a time. One bad file does not stop the rest."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from core.camera.video import read_video
from core.checker import LaunchChecker
from core.corridor.looks import finest_look_px
from core.drawing import draw_overlay
from core.errors import InputError
from core.files.archives import free_name
from core.files.atomic import write_atomically
from core.live.over_time import Watch
from core.photos import NotAPhotoError, encode_jpeg, files_under, read_photo
from core.result import CheckResult
from core.site.settings import Settings

# In a folder, these count as notes about the photos. Anything else gets a result or an error.
SIDECARS = {".json", ".xmp", ".xml", ".txt", ".md", ".csv", ".aae", ".toml", ".srt", ".pdf", ".log"}
OVERLAY_ENDING = "-overlay"


@dataclass(frozen=True)
class Checked:
    path: Path
    result: CheckResult | None = None
    error: str | None = None
    frame: int | None = None
    time_s: float | None = None

    def to_json(self) -> dict[str, Any]:
        if self.result is None:
            return {"path": str(self.path), "error": self.error}
        when = {} if self.frame is None else {"frame": self.frame, "time_s": self.time_s}
        return {"path": str(self.path), **when, **self.result.to_json()}

    def save_overlay(self, folder: Path) -> None:
        """Under a name that is free, so that no photo or earlier overlay is replaced."""
        assert self.result
        frame = "" if self.frame is None else f"-{self.frame:06}"
        path = free_name(folder / f"{self.path.stem}{frame}{OVERLAY_ENDING}.jpg")
        write_atomically(path, encode_jpeg(draw_overlay(self.result, banner=True)))


def check_paths(
    checker: LaunchChecker, paths: Iterable[Path], settings: Settings, *, skip: Path | None = None
) -> Iterator[Checked]:
    """Overlays that an earlier run left in the folder `skip` are not photos to check."""

    def is_wanted(file: Path) -> bool:
        if skip and OVERLAY_ENDING in file.stem and file.parent.resolve() == skip.resolve():
            return False
        return file.suffix.lower() not in SIDECARS

    for path in paths:
        try:
            if not path.is_dir():
                yield from check_file(checker, path, settings)
                continue
            files = list(filter(is_wanted, files_under(path)))
        except OSError as error:
            yield Checked(path, error=f"{error.filename}: {error.strerror}")
            continue
        if not files:
            yield Checked(path, error=f"{path}: no photos or videos in this folder")
        for file in files:
            yield from check_file(checker, file, settings)


def check_file(
    checker: LaunchChecker, path: Path, settings: Settings, *, name: str | None = None
) -> Iterator[Checked]:
    """The content decides whether it is a photo or a video, not the extension."""
    shown = Path(name) if name else path
    try:
        try:
            rgb = read_photo(path, name=name, side_px=finest_look_px(settings.corridor))
        except NotAPhotoError:
            yield from _check_video(checker, path, settings, shown)
        else:
            yield Checked(shown, checker.check_by(rgb, settings, settings.survey))
    except InputError as error:
        yield Checked(shown, error=str(error))


def _check_video(
    checker: LaunchChecker, path: Path, settings: Settings, shown: Path
) -> Iterator[Checked]:
    watch = Watch()
    for index, (time_s, rgb) in enumerate(read_video(path, name=str(shown))):
        step = watch.step_alone(checker.inspect(rgb, settings, settings.survey), time_s)
        result, arrivals = step.result, step.forecast.arrivals
        if arrivals:
            result = replace(result, hint=str(arrivals[0]))
        yield Checked(shown, result, frame=index, time_s=round(time_s, 3))
