"""Overhead scenes with a label each, split by scene. A scene's label is weak for its tiles."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from core.errors import InputError
from core.photos import PHOTO_SUFFIXES, files_under, read_photo
from core.site.home import Home
from flight.landing import LONGEST_PX, survey

LANDING = ("grass", "field")
BUILT_UP = ("houses", "industry", "parking")
NOT_LANDING = (*BUILT_UP, "forest", "water")


@dataclass(frozen=True)
class LandingScene:
    path: Path
    is_landing: bool

    @property
    def is_built_up(self) -> bool:
        return self.path.name.lower().startswith(BUILT_UP)

    @property
    def is_held_out(self) -> bool:
        return zlib.crc32(self.path.name.encode()) % 4 == 0


def find_scenes(
    named: Path | None, landing: Sequence[Path] = (), not_landing: Sequence[Path] = ()
) -> list[LandingScene]:
    """In `named`, a file's name starts with its class. The other folders are one class each."""

    def photos(folder: Path) -> list[Path]:
        return [path for path in files_under(folder) if path.suffix.lower() in PHOTO_SUFFIXES]

    scenes = [LandingScene(path, True) for folder in landing for path in photos(folder)]
    scenes += [LandingScene(path, False) for folder in not_landing for path in photos(folder)]
    for path in photos(named) if named else ():
        if not path.name.lower().startswith(LANDING + NOT_LANDING):
            raise InputError(
                f"{path}: its name should start with one of {', '.join(LANDING + NOT_LANDING)}"
            )
        scenes.append(LandingScene(path, path.name.lower().startswith(LANDING)))
    if len({scene.is_landing for scene in scenes if not scene.is_held_out}) < 2:
        raise InputError("training needs several photos of both landing and not-landing ground")
    return scenes


def score_scenes(scenes: Sequence[LandingScene], home: Home | None = None) -> dict[str, int]:
    """A scene is called by the mean chance of its tiles."""
    found = {
        s: survey(read_photo(s.path, side_px=LONGEST_PX), home) for s in scenes if s.is_held_out
    }
    fields = [tiles for scene, tiles in found.items() if scene.is_landing]
    built_up = [tiles for scene, tiles in found.items() if scene.is_built_up]
    return {
        "held_out": len(found),
        "right": sum(
            bool(tiles.chances.mean() > 0.5) == s.is_landing for s, tiles in found.items()
        ),
        "fields": len(fields),
        "fields_ranked": sum(bool(tiles.ranked()) for tiles in fields),
        "built_up": len(built_up),
        "built_up_ranked": sum(bool(tiles.ranked()) for tiles in built_up),
    }
