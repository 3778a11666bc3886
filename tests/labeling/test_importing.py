import io
import json
import zipfile

import numpy as np
import pytest
from PIL import Image

from core.photos import encode_png
from labeling.importing import import_paths
from tests.labeling.samples import MASK, photo

MASK[:16], MASK[20:30, 10:20], MASK[40:, :8] = 2, 0, 4


def bring(intake, tmp_path, files, **options):
    for name, content in files.items():
        (path := tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return list(import_paths(intake, [tmp_path / "in"], **options))


def palette_png(mask):
    image, file = Image.fromarray(mask).convert("P"), io.BytesIO()
    image.putpalette([247, 195, 37, 41, 167, 224, 90, 75, 164, 0, 0, 0, 9, 9, 9])
    image.save(file, "PNG")
    return file.getvalue()


THESIS_COLOURS = np.array([(255, 0, 0), (0, 255, 0), (0, 0, 255), (0, 0, 0), (0, 0, 0)], np.uint8)


@pytest.mark.parametrize(
    ("photo_name", "mask_name", "content"),
    [
        ("images/a.jpg", "masks/am.png", encode_png(MASK)),
        (
            "MaSTr1325_images_512x384/old_9L.jpg",
            "MaSTr1325_masks_512x384/old_9Lm.png",
            palette_png(MASK),
        ),
        ("Å m.jpg", "A\u030a mm.PNG", encode_png(np.where(MASK == 4, 255, MASK).astype("B"))),
        ("IMG_1.JPG", "IMG_1.png", encode_png(THESIS_COLOURS[MASK])),
        ("images/a.png", "masks/a.png", encode_png(np.dstack([MASK] * 3))),
    ],
    ids=["folders", "palette", "255 for unknown", "thesis", "grey saved as RGB"],
)
def test_labels_come_along(intake, tmp_path, photo_name, mask_name, content):
    files = {photo_name: photo(), mask_name: content, "imus/a.png": encode_png(MASK // 2)}
    assert [receipt.outcome for receipt in bring(intake, tmp_path, files)] == ["labelled"]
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


def brush_rle(alpha):
    """Label Studio's packing, with a run for each row's stretch of equal bytes."""
    flat = np.repeat(alpha.ravel(), 4)
    bits = f"{len(flat):032b}{7:05b}" + "".join(f"{size - 1:04b}" for size in (3, 4, 8, 16))
    for run in np.split(flat, np.flatnonzero(np.diff(flat)) + 1):
        bits += f"1{3:02b}{len(run) - 1:016b}{run[0]:08b}"
    return np.packbits(np.array(list(bits), np.uint8)).tolist()


def test_label_studio_and_labelme(intake, tmp_path):
    size = {"original_width": 64, "original_height": 48}
    boat = {"format": "rle", "rle": brush_rle((MASK == 0) * np.uint8(255)), "brushlabels": ["Boat"]}
    water = {"points": [[0, 34], [100, 34], [100, 100], [0, 100]], "polygonlabels": ["Water"]}
    results = [size | {"value": boat}, size | {"value": water}]
    tasks = [
        {
            "data": {"image": "/data/upload/1/0a1b2c3d-%C3%A5.jpg"},
            "annotations": [{"result": results}],
        }
    ]
    shapes = [
        {"label": "obstacle", "shape_type": "rectangle", "points": [[19, 29], [10, 20]]},
        {
            "label": "water",
            "shape_type": "polygon",
            "points": [[0, 16], [64, 16], [64, 48], [0, 48]],
        },
    ]
    labelme = {"imagePath": "..\\b.jpg", "imageWidth": 64, "imageHeight": 48, "shapes": shapes}
    misspelt = labelme | {"imagePath": "c.jpg", "shapes": [shapes[0] | {"label": "watre"}]}
    files = {"å.jpg": photo(1), "b.jpg": photo(2), "c.jpg": photo(3)}
    receipts = bring(
        intake, tmp_path, files | {"a.json": tasks, "b.json": labelme, "c.json": misspelt}
    )
    expected = np.where(MASK == 2, 4, np.where(MASK == 0, 0, 1))
    assert all(np.array_equal(intake.store.label(number).mask(), expected) for number in (1, 2))
    assert "'watre'" in receipts[2].message


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def test_a_zip_stays_in_its_folder_and_within_limits(intake, tmp_path):
    good = zipped({"../../=up.jpg": photo(), "__MACOSX/._x.jpg": b"0"})
    many = zipped({str(number): b"" for number in range(20_001)})
    receipts = bring(intake, tmp_path, {"a.zip": good, "b.zip": many, "c.zip": good[:50]})
    assert [r.outcome for r in receipts] == ["error", "error", "added"]
    assert "limit of 20000 files" in receipts[0].message
    assert not list(tmp_path.rglob("=up.jpg"))


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"points": [[0, 0], [None, 9], [9, 0]]}, "not a number"), ({"label": None}, "damaged")],
)
def test_a_damaged_shape_is_named_not_drawn(intake, tmp_path, change, cause):
    shape = {"label": "ba\u030at", "points": [[0, 0], [9, 9], [9, 0]]}
    labelme = {"imageWidth": 64, "imageHeight": 48}
    files = {
        "a.jpg": photo(1),
        "b.jpg": photo(2),
        "a.json": labelme | {"imagePath": "a.jpg", "shapes": [shape]},
        "b.json": labelme | {"imagePath": "b.jpg", "shapes": [shape | change]},
    }
    whole, damaged, _ = bring(intake, tmp_path, files)
    assert (whole.outcome, damaged.outcome) == ("labelled", "error")
    assert cause in damaged.message
