"""Where classes or pairing are unclear, nothing is guessed."""

import base64
import io
import re

import numpy as np
import pytest
from PIL import Image

from core.photos import encode_jpeg, encode_png, read_photo
from labeling.importing import import_paths
from tests.labeling.importing import exports as ex
from tests.labeling.importing.exports import SCENE, bring, labels, messages
from tests.labeling.samples import photo

WHOLE = ex.cvat_polygons(*ex.CORNERS)
MASK = encode_png(SCENE)


def answered(intake, tmp_path, files, *choices):
    """Imports, is refused, and answers in the way that the refusal says."""
    refusal = messages(bring(intake, tmp_path, files))
    assert labels(intake) == {}
    keys = re.findall(r"--answer '?(.+?)=CHOICE", refusal)
    choices = [choice.replace("IN", str(tmp_path / "in")) for choice in choices]
    receipts = bring(intake, tmp_path, {}, answers=dict(zip(keys, choices, strict=True)))
    assert messages(receipts) == ""
    return labels(intake)


def coloured(*colours):
    return encode_png(np.array(colours, np.uint8)[SCENE])


@pytest.mark.parametrize(
    ("files", "choices"),
    [
        ({"a.json": ex.labelme("a.jpg", ["sky", "water", "jetty"])}, ["obstacle"]),
        ({"masks/a.png": encode_png(2 - SCENE)}, ["sky", "water", "obstacle"]),
        ({"a_mask.png": coloured(1, 0, 2)}, ["water", "obstacle", "sky"]),
        ({"SegmentationClass/a.png": MASK}, ["obstacle", "water", "sky"]),
        ({"a.png": coloured((255, 0, 0), (0, 0, 255), (0, 255, 0))}, ["water", "sky", "obstacle"]),
        (
            {"a.png": coloured((255, 255, 0), (0, 255, 0), (0, 0, 255))},
            ["sky", "water", "obstacle"],
        ),
        (
            {"a-annotation.png": coloured((0, 0, 0), (9, 9, 200), (90, 0, 0))},
            ["obstacle", "water", "sky"],
        ),
    ],
    ids=["name", "0 is sky", "0 is water", "voc", "blue water", "yellow boat", "other colours"],
)
def test_unclear_classes_are_asked_for(intake, tmp_path, files, choices):
    found = answered(intake, tmp_path, {"a.jpg": photo()} | files, *choices)
    assert np.array_equal(found[photo()], SCENE)
    assert len(intake.store.photos()) == 1


def test_blue_water_under_an_unpainted_sky_is_not_taken_for_sky(intake, tmp_path):
    files = {"a.jpg": photo(), "a.png": coloured((0, 0, 255), (0, 0, 255), (0, 0, 0))}
    assert set(answered(intake, tmp_path, files, "unknown", "water")[photo()].flat) == {1, 4}


def test_one_foreign_mask_puts_its_whole_folder_in_doubt(intake, tmp_path):
    files = {"images/a.jpg": photo(1), "images/b.jpg": photo(2), "masks/a.png": MASK}
    assert "number 3" in messages(
        bring(intake, tmp_path, files | {"masks/b.png": encode_png(SCENE + 1)})
    )
    assert labels(intake) == {}


@pytest.mark.parametrize(
    "files",
    [
        {"day2/a.png": MASK},
        {"day2/masks/am.png": MASK},
        {"day2/a.json": ex.labelme("a.jpg")},
        {"day2/e.json": [ex.task("/data/upload/1/0a1b2c3d-a.jpg")]},
        {"day2/c.json": ex.coco("a.jpg")},
        {"annotations.xml": ex.cvat({"day2/a.jpg": WHOLE})},
        {"annotations/instances_day2.json": ex.coco("a.jpg")},
        {"day2.zip": ex.zipped({"a.png": MASK})},
    ],
    ids=lambda files: next(iter(files)),
)
def test_the_same_name_in_another_folder_is_not_enough(intake, tmp_path, files):
    found = answered(intake, tmp_path, {"day1/a.jpg": photo()} | files, "IN/day1")
    assert np.array_equal(found[photo()], SCENE)


def test_namesakes_get_their_own_labels(intake, tmp_path):
    listed = ex.cvat({"day1/a.jpg": WHOLE, "day2/a.jpg": ex.cvat_polygons("water")})
    files = {f"images/day{day}/a.jpg": photo(day) for day in (1, 2, 3)}
    assert messages(bring(intake, tmp_path, files | {"annotations.xml": listed})) == ""
    found = labels(intake)
    assert [0 in found[photo(day)] for day in (1, 2)] == [True, False]
    assert photo(3) not in found


def test_an_export_that_is_named_with_its_photos_may_lie_anywhere(intake, tmp_path):
    ex.write(tmp_path, {"downloads/e.json": [ex.task("s3://b/a.jpg")], "day1/a.jpg": photo()})
    list(import_paths(intake, [tmp_path / "downloads/e.json", tmp_path / "day1"]))
    assert list(labels(intake)) == [photo()]


@pytest.mark.parametrize("names", ["ab", "a"], ids=["both are there", "its own is missing"])
def test_a_stale_image_path_is_not_followed(intake, tmp_path, names):
    files = {f"{name}.jpg": photo(ord(name)) for name in names} | {"b.json": ex.labelme("a.jpg")}
    assert list(answered(intake, tmp_path, files, f"IN/{names[-1]}.jpg")) == [photo(ord(names[-1]))]


def test_the_photo_inside_a_label_decides_which_is_its_own(intake, tmp_path):
    def with_inside(content):
        return ex.labelme("a.jpg", imageData=base64.b64encode(content).decode())

    saved_again = encode_jpeg(read_photo(photo(2)), quality=95)
    files = {"a.jpg": photo(1), "b.jpg": photo(2), "b.json": with_inside(saved_again)}
    assert messages(bring(intake, tmp_path, files | {"a.json": with_inside(photo(3))})) == ""
    assert set(labels(intake)) == {photo(2), photo(3)}


def test_two_peoples_labels_are_chosen_between_once_for_the_set(intake, tmp_path):
    tasks = [ex.task(f"{n}.jpg", ex.regions(*ex.CORNERS), ex.regions("sky")) for n in "ab"]
    files = {"a.jpg": photo(1), "b.jpg": photo(2), "e.json": tasks}
    found = answered(intake, tmp_path, files, "person 1")
    assert [np.array_equal(mask, SCENE) for mask in found.values()] == [True, True]


def stored_turned(orientation):
    """A photo that is 64x48 once it is upright."""
    image, file = Image.open(io.BytesIO(photo())), io.BytesIO()
    exif = Image.Exif()
    exif[0x0112] = orientation
    image.rotate({3: 180, 6: 90}[orientation], expand=True).save(file, "JPEG", exif=exif)
    return file.getvalue()


@pytest.mark.parametrize(
    "files",
    [
        {"a.json": ex.labelme("a.jpg")},
        {"a.json": ex.labelme("a.jpg", imageWidth=48, imageHeight=64)},
        {"am.png": encode_png(np.rot90(SCENE))},
    ],
    ids=["upright", "upright, with the stored size", "as stored"],
)
def test_a_quarter_turn_is_told_by_the_labels_shape(intake, tmp_path, files):
    assert messages(bring(intake, tmp_path, {"a.jpg": stored_turned(6)} | files)) == ""
    assert np.array_equal(*labels(intake).values(), SCENE)


def test_a_half_turn_is_asked_about(intake, tmp_path):
    files = {"a.jpg": stored_turned(3), "am.png": encode_png(np.rot90(SCENE, 2))}
    assert np.array_equal(*answered(intake, tmp_path, files, "stored").values(), SCENE)


def test_the_command_refuses_with_the_cause_and_takes_the_answer(cli, tmp_path):
    ex.write(tmp_path / "in", {"a.jpg": photo(), "a.json": ex.labelme("a.jpg", ["jetty"])})
    refused = cli("label", "import", "in")
    assert (refused.returncode, "--answer jetty=CHOICE" in refused.stderr) == (2, True)
    done = cli("label", "import", "in", "--answer", "jetty=obstacle")
    assert (done.returncode, "1 imported with labels" in done.stdout) == (0, True)
