"""Made-up inputs of any size."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np

from core.checker import LaunchChecker
from core.classes import Rgb
from core.photos import encode_jpeg
from core.site.home import SHIPPED_MODEL, Home
from data.simulator.render import Renderer
from data.simulator.scene import random_scene
from labeling.intake import Intake
from labeling.store import LabelStore

FRAMES = {"VGA": (640, 480), "1080p": (1920, 1080), "4K": (3840, 2160)}
PHOTOS = {"VGA": (640, 480), "12 MP": (4000, 3000), "48 MP": (8000, 6000)}


@cache
def _harbour() -> Rgb:
    return Renderer(random_scene(7, vessels=4), width_px=1920).render().rgb


def picture(size_wh: tuple[int, int]) -> Rgb:
    """With grain, so that it packs and unpacks like a photo."""
    grain = np.random.default_rng(0).integers(0, 5, (size_wh[1], size_wh[0], 3), np.uint8)
    return cv2.add(cv2.resize(_harbour(), size_wh), grain)


def photo(size_wh: tuple[int, int]) -> bytes:
    return encode_jpeg(picture(size_wh), quality=90)


def photo_folder(folder: Path, count: int, size_wh: tuple[int, int] = FRAMES["VGA"]) -> Path:
    """Bytes after a JPEG's end make each a different file."""
    folder.mkdir(parents=True)
    jpeg = photo(size_wh)
    for number in range(count):
        (folder / f"{number}.jpg").write_bytes(jpeg + b"%d" % number)
    return folder


def fill_store(home: Home, count: int, *, real: int) -> None:
    """`real` 12-megapixel photos, and records that copy the first up to `count`."""
    store, jpeg = LabelStore(home), photo(PHOTOS["12 MP"])
    intake = Intake(store, LaunchChecker(SHIPPED_MODEL), "benchmark")
    for number in range(real):
        intake.add(jpeg + b"%d" % number, name=f"{number}.jpg", flagged=True)
    same = "name, file, width, height, signature, model, shares"
    with store.database.open() as db:
        db.executemany(
            f"INSERT INTO photos (sha256, status, {same}) SELECT ?, ?, {same}"
            " FROM photos WHERE id = 1",
            [(str(n), "approved" if n % 2 else "draft") for n in range(count - real)],
        )
        db.execute(
            "INSERT INTO labels SELECT id, base, labels.doubt, edits, checksum FROM photos, labels"
            " WHERE photo = 1 AND id > ?",
            [real],
        )
    for number in range(count - real):
        store.working_path(str(number)).hardlink_to(store.working_path(store.label(1).photo.sha256))
