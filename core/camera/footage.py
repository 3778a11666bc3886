"""Recorded frames with their times: a video, or photos that were taken one after another."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from core.camera.video import count_frames, read_video
from core.classes import Rgb
from core.errors import InputError
from core.photos import PHOTO_SUFFIXES, NotAPhotoError, files_under, open_image, read_photo

FOLDER_FPS = 10


def photos_in(folder: Path) -> list[Path]:
    """In the order that people number them: 2 comes before 10."""

    def by_numbers(path: Path) -> list[str]:
        return [
            part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", str(path))
        ]

    photos = [path for path in files_under(folder) if path.suffix.lower() in PHOTO_SUFFIXES]
    if not photos:
        raise InputError(f"{folder}: the folder has no photos")
    return sorted(photos, key=by_numbers)


@dataclass(frozen=True)
class Footage:
    path: Path
    photos: list[Path]  # Empty for a video.

    @classmethod
    def at(cls, path: Path) -> Footage:
        """The content decides whether a file is a photo or a video, not its extension."""
        if path.is_dir():
            return cls(path, photos_in(path))
        try:
            with open_image(path, name=str(path)):
                return cls(path, [path])
        except NotAPhotoError:
            return cls(path, [])

    def count(self) -> int:
        """A video that is cut off is an error."""
        return len(self.photos) or count_frames(self.path)

    def frames(self, *, side_px: int, fps: float = FOLDER_FPS) -> Iterator[tuple[float, Rgb]]:
        """`fps` is for photos. A video has its own clock."""
        if not self.photos:
            yield from read_video(self.path)
        for number, photo in enumerate(self.photos):
            yield number / fps, read_photo(photo, side_px=side_px)
