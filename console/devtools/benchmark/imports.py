"""Importing labelled photos, in the formats that cost the most to read."""

import json
import time
from pathlib import Path

import numpy as np

from console.devtools.benchmark import Bench, Rows, inputs
from core.checker import LaunchChecker
from core.photos import encode_png
from core.site.home import Home
from labeling.importing import import_paths
from labeling.intake import Intake
from labeling.store import LabelStore

Size = tuple[int, int]
BOATS = 20


def _add_colour_masks(folder: Path, size_wh: Size) -> None:
    colours = np.full((size_wh[1], size_wh[0], 3), (0, 255, 0), np.uint8)
    colours[: size_wh[1] // 3], colours[200:260, 100:300] = (0, 0, 255), (255, 0, 0)
    mask = encode_png(colours)
    for photo in list(folder.iterdir()):
        photo.with_suffix(".png").write_bytes(mask)


def _add_coco(folder: Path, size_wh: Size) -> None:
    size = {"width": size_wh[0], "height": size_wh[1]}
    images = [{"id": n, "file_name": path.name} | size for n, path in enumerate(folder.iterdir())]
    triangles = np.random.default_rng(0).random((BOATS, 3, 2)) * size_wh
    boats = [{"category_id": 1, "segmentation": [each.ravel().tolist()]} for each in triangles]
    document = {
        "images": images,
        "categories": [{"id": 1, "name": "boat"}],
        "annotations": [boat | {"image_id": image["id"]} for image in images for boat in boats],
    }
    (folder / "coco.json").write_text(json.dumps(document), "utf-8")


def measure(bench: Bench) -> Rows:
    checker = LaunchChecker()
    sets = [("VGA", (640, 480), 1000 if bench.large else 50), ("12 MP", (4000, 3000), 3)]
    for size_name, size_wh, count in sets:
        for kind, add_labels in (("colour masks", _add_colour_masks), ("COCO", _add_coco)):
            name = f"{count} {size_name} photos with {kind}"
            folder = inputs.photo_folder(bench.folder / name, count, size_wh)
            add_labels(folder, size_wh)
            intake = Intake(LabelStore(Home(bench.folder / f"home, {name}")), checker, "benchmark")
            started = time.process_time()
            outcomes = [receipt.outcome for receipt in import_paths(intake, [folder])]
            each_ms = 1000 * (time.process_time() - started) / count
            if outcomes != ["labelled"] * count:
                raise RuntimeError(f"{name} did not all arrive")
            yield f"import, {name}", f"{each_ms:.0f} ms of CPU for each"
