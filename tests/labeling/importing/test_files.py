import os
import signal
import subprocess

import numpy as np
import pytest

from console.devtools import rig
from core.photos import encode_png
from labeling.importing.gathering import clear_leftovers, scratch_folder
from labeling.store import LabelStore
from tests.labeling.importing.exports import bring, messages, palette_png, write, zipped
from tests.labeling.samples import MASK, photo

THESIS_COLOURS = np.array([(255, 0, 0), (0, 255, 0), (0, 0, 255), (0, 0, 0), (0, 0, 0)], np.uint8)


@pytest.mark.parametrize(
    ("photo_name", "mask_name", "content"),
    [
        ("images/a.jpg", "masks/am.png", encode_png(MASK)),
        (
            "MaSTr1325_images_512x384/old_9L.jpg",
            "MaSTr1325_masks_512x384/old_9Lm.png",
            palette_png(MASK, [247, 195, 37, 41, 167, 224, 90, 75, 164, 0, 0, 0, 9, 9, 9]),
        ),
        ("Å m.jpg", "A\u030a mm.PNG", encode_png(np.where(MASK == 4, 255, MASK).astype("B"))),
        ("IMG_1.JPG", "IMG_1.png", encode_png(THESIS_COLOURS[MASK])),
        ("images/a.png", "masks/a.png", encode_png(np.dstack([MASK] * 3))),
    ],
    ids=["folders", "palette", "255 for unknown", "thesis", "grey saved as RGB"],
)
def test_labels_come_along(intake, tmp_path, photo_name, mask_name, content):
    files = {photo_name: photo(), mask_name: content, "imus/a.png": encode_png(MASK // 2)}
    assert [receipt.outcome for receipt in bring(intake, tmp_path, files)] == [
        "left out",
        "labelled",
    ]
    assert np.array_equal(intake.store.label(1).mask(), MASK)


def test_what_is_wrong_is_named_and_the_rest_goes_in(intake, tmp_path):
    files = {f"{name}.jpg": photo(seed) for seed, name in enumerate(["good", "shape", "values"])}
    masks = {"goodm": MASK, "shapem": MASK[:20], "valuesm": MASK + 5, "lonem": MASK}
    files |= {f"{name}.png": encode_png(mask) for name, mask in masks.items()}
    receipts = bring(
        intake, tmp_path, files | {"twin.jpg": photo(0), "cut.jpg": photo()[:900]}, approved=True
    )
    errors = " ".join(receipt.message for receipt in receipts if receipt.outcome == "error")
    assert all(name in errors for name in ("shapem.png", "valuesm.png", "lonem.png", "cut.jpg"))
    assert [r.message for r in receipts if r.outcome == "duplicate"] == [
        "already there as good.jpg"
    ]
    statuses = {photo.name: photo.status for photo in intake.store.photos()}
    assert statuses == {"good.jpg": "approved", "shape.jpg": "draft", "values.jpg": "draft"}
    bring(intake, tmp_path, {"shapem.png": encode_png(MASK)})
    assert np.array_equal(intake.store.label(2).mask(), MASK)


def test_a_zip_stays_in_its_folder_and_within_limits(intake, tmp_path):
    good = zipped({"../../=up.jpg": photo(), "__MACOSX/._x.jpg": b"0"})
    many = zipped({str(number): b"" for number in range(20_001)})
    receipts = bring(intake, tmp_path, {"a.zip": good, "b.zip": many, "c.zip": good[:50]})
    assert [r.outcome for r in receipts] == ["error", "error", "added"]
    assert "limit of 20000 files" in receipts[0].message
    assert not list(tmp_path.rglob("=up.jpg"))


def test_files_that_are_not_used_are_named(intake, tmp_path):
    files = {
        "a.jpg": photo(),
        "trip.mov": b"0",
        "classes.txt": "boat",
        "b_overlay.png": encode_png(MASK),
    }
    receipts = bring(intake, tmp_path, files)
    assert all(name in messages(receipts, "left out") for name in ("trip.mov", "classes.txt"))
    assert "b_overlay.png: a mask with no photo" in messages(receipts)
    assert len(intake.store.photos()) == 1


def start_import(home, path):
    command = [*rig.SAFELAUNCH, "label", "import", path, "--home", home.root]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


@pytest.mark.slow
def test_two_imports_at_once_finish_what_a_killed_one_began(home, tmp_path):
    files = {f"{n}.jpg": photo(n) for n in range(40)}
    archive = write(tmp_path, {"a.zip": zipped(files)}) / "a.zip"
    with start_import(home, archive) as killed:
        rig.wait_for(lambda: list(home.labels.glob("originals/*")))
        killed.send_signal(signal.SIGKILL)
    assert list(home.labels.glob(".unpacking-*"))
    (draft := home.labels / "originals/.old.part").touch()
    os.utime(draft, (0, 0))
    both = [start_import(home, archive) for _ in range(2)]
    said = "".join(each.communicate()[0] for each in both)
    assert [each.returncode for each in both] == [0, 0], said
    assert said.count("An earlier import was cut short") == 1
    assert len(LabelStore(home).photos()) == 40
    assert not [*home.labels.glob(".unpacking-*"), *home.labels.rglob(".old.part")]


def test_a_running_import_keeps_its_files(tmp_path):
    with scratch_folder(tmp_path) as scratch:
        assert not clear_leftovers(tmp_path)
        assert scratch.exists()
    assert not scratch.exists()
