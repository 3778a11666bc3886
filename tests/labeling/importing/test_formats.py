import numpy as np
import pycocotools.mask
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from core.errors import InputError
from core.photos import encode_jpeg, encode_png
from data.formats.annotations.shapes import from_runs
from data.formats.pairs import find_pairs
from tests.labeling.importing import exports as ex
from tests.labeling.importing.exports import SCENE, bring, labels, messages
from tests.labeling.samples import photo

NUMBERED = np.array([1, 2, 3], np.uint8)[SCENE]  # Boat, water and sky, after the background.
VOC_PALETTE = [0, 0, 0, 128, 0, 0, 0, 128, 0, 128, 128, 0]
CLASS_NAMES = "_background_\r\nboat\r\nwater\r\nsky\r\n"
# Blue water and red sky: read as the thesis's colours, all would be wrong.
PAINTED = np.array([(0, 255, 0), (0, 0, 255), (255, 0, 0)], np.uint8)[SCENE]
LABEL_MAP = "# label:color_rgb:parts:actions\nbackground:0,0,0::\nboat:0,255,0::\n"
LABEL_MAP += "sky:255,0,0::\nwater:0,0,255::\n"
VOC_BOAT = (
    "<annotation><filename>a.jpg</filename><size><width>64</width><height>48</height></size>"
    "<object><name>boat</name><bndbox><xmin>10</xmin><ymin>20</ymin><xmax>19</xmax>"
    "<ymax>29</ymax></bndbox></object></annotation>"
)
SEA = ex.cvat_polygons("sky", "water")


def runs_of(stencil):
    flat = np.concatenate([[False], stencil.ravel()])
    return np.diff([0, *np.flatnonzero(np.diff(flat)), stencil.size]).tolist()


def brush_rle(alpha):
    """Label Studio's packing, with a run for each stretch of equal bytes."""
    flat = np.repeat(alpha.ravel(), 4)
    bits = f"{len(flat):032b}{7:05b}" + "".join(f"{size - 1:04b}" for size in (3, 4, 8, 16))
    for run in np.split(flat, np.flatnonzero(np.diff(flat)) + 1):
        bits += f"1{3:02b}{len(run) - 1:016b}{run[0]:08b}"
    return np.packbits(np.array(list(bits), np.uint8)).tolist()


def in_label_studio(*boat):
    return {
        "e.json": [ex.task("/data/upload/1/0a1b2c3d-a.jpg", [*boat, *ex.regions("sky", "water")])]
    }


def packed_boat():
    return pycocotools.mask.encode(np.asfortranarray(SCENE == 0, np.uint8))["counts"].decode()


def coco_with(counts):
    return {"c.json": ex.coco("a.jpg", {"segmentation": {"size": [48, 64], "counts": counts}})}


def yolo_line(number, name):
    return f"{number} " + " ".join(
        map(str, ((np.array(ex.CORNERS[name]) + 0.01) / (64, 48)).ravel())
    )


BRUSH = ex.region({"rle": brush_rle((SCENE == 0) * np.uint8(255)), "brushlabels": ["Boats"]})
# Turned a quarter about its corner, it covers the boat.
RECTANGLE = {
    "x": 19.5 / 0.64,
    "y": 20.5 / 0.48,
    "width": 9 / 0.64,
    "height": 9 / 0.48,
    "rotation": 90,
}
MIN_REGIONS = [each | each["value"] for each in ex.regions(*ex.CORNERS)]
# The photo's path, and the files that come with it.
EXPORTS = {
    "cvat polygons, boat first": (
        "images/a.jpg",
        {"annotations.xml": ex.cvat({"a.jpg": ex.cvat_polygons("boat") + SEA})},
    ),
    "cvat mask": (
        "images/sub/a.jpg",
        {
            "annotations.xml": ex.cvat(
                {
                    "sub/a.jpg": f'{SEA}<tag label="calm"/><mask label="boat" left="8" top="20" '
                    f'width="12" height="10" rle="{", ".join(["2, 10"] * 10)}" z_order="1"/>'
                }
            )
        },
    ),
    "cvat colour masks": (
        "JPEGImages/a.jpg",
        {
            "labelmap.txt": LABEL_MAP,
            "SegmentationClass/a.png": encode_png(PAINTED),
            "SegmentationObject/a.png": ex.palette_png(NUMBERED, VOC_PALETTE),
            "ImageSets/Segmentation/default.txt": "a\n",
        },
    ),
    "cvat voc, whose boxes are not in its masks": (
        "JPEGImages/a.jpg",
        {
            "labelmap.txt": LABEL_MAP,
            "SegmentationClass/a.png": encode_png(np.repeat(PAINTED[:, :1], 64, axis=1)),
            "Annotations/a.xml": VOC_BOAT,
        },
    ),
    "labelme2voc": (
        "JPEGImages/a.jpg",
        {
            "class_names.txt": CLASS_NAMES,
            "SegmentationClass/a.png": ex.palette_png(NUMBERED, VOC_PALETTE),
            "SegmentationClassVisualization/a.jpg": photo(9),
        },
    ),
    "voc palette, put in another order": (
        "images/a.jpg",
        {"class_names.txt": CLASS_NAMES, "masks/a.png": ex.palette_png(SCENE, VOC_PALETTE[3:])},
    ),
    "lars": ("train/images/a.jpg", {"train/semantic_masks/a.png": encode_png(SCENE)}),
    "coco": ("images/val/a.jpg", {"annotations/instances_val.json": ex.coco("a.jpg")}),
    "coco box": (
        "a.jpg",
        {"c.json": ex.coco("a.jpg", {"segmentation": [], "bbox": [10, 20, 9, 9]})},
    ),
    "coco runs": ("a.jpg", coco_with(runs_of((SCENE == 0).T))),
    "coco packed runs": ("a.jpg", coco_with(packed_boat())),
    "roboflow masks": (
        "train/a_jpg.rf.0f.jpg",
        {
            "train/_classes.csv": "Pixel Value, Class\n0, background\n1, boat\n2, water\n3, sky",
            "train/a_jpg.rf.0f_mask.png": encode_png(NUMBERED),
            "README.roboflow.txt": "Exported",
        },
    ),
    "roboflow yolo": (
        "train/images/a.jpg",
        {
            "data.yaml": "nc: 3\nnames: ['boat', 'sky', 'water']",
            "train/labels/a.txt": f"0 {15 / 64} {25 / 48} {9 / 64} {9 / 48}\n"
            f"{yolo_line(1, 'sky')}\n{yolo_line(2, 'water')}\n",
        },
    ),
    "label studio brush, relation and key point": (
        "a.jpg",
        in_label_studio(
            BRUSH,
            {"type": "relation", "labels": []},
            ex.region({"x": 5, "y": 5, "width": 0.3, "keypointlabels": ["boat"]}),
        ),
    ),
    "label studio rectangle, given twice": (
        "a.jpg",
        in_label_studio(ex.region(RECTANGLE), ex.region(RECTANGLE | {"labels": ["boat"]})),
    ),
    "label studio min": (
        "north å (1).jpg",
        {
            "e.json": [
                {
                    "id": 1,
                    "image": "/data/upload/1/0a1b2c3d-north_%C3%A5_1.jpg",
                    "label": MIN_REGIONS,
                    "weather": ["calm"],
                }
            ]
        },
    ),
    "label studio storage": (
        "a.jpg",
        {"12": {"result": ex.regions(*ex.CORNERS), "task": {"data": {"image": "s3://b/a.jpg"}}}},
    ),
    "labelme": ("a.jpg", {"a.json": ex.labelme("..\\a.jpg")}),
    "labelme, with a boat that was buried": (
        "a.jpg",
        {"a.json": ex.labelme("a.jpg", ["boat", "sky", "water"])},
    ),
}


@pytest.mark.parametrize(("photo_path", "files"), EXPORTS.values(), ids=EXPORTS)
def test_every_export_gives_the_same_mask(intake, tmp_path, photo_path, files):
    receipts = bring(intake, tmp_path, {"set.zip": ex.zipped({photo_path: photo()} | files)})
    assert messages(receipts) == ""
    assert len(intake.store.photos()) == 1
    assert np.array_equal(labels(intake)[photo()], SCENE)


@given(arrays(bool, st.tuples(st.integers(1, 9), st.integers(1, 9))))
def test_runs_give_back_any_stencil(stencil):
    assert np.array_equal(from_runs(runs_of(stencil), stencil.shape), stencil)


def test_labelme_paints_in_the_order_of_its_file(intake, tmp_path):
    document = ex.labelme("a.jpg")
    backdrop = {"label": "land", "shape_type": "rectangle", "points": [[64, 48], [0, 0]]}
    document["shapes"].insert(0, backdrop)
    bring(intake, tmp_path, {"a.jpg": photo(), "a.json": document})
    assert np.array_equal(labels(intake)[photo()], SCENE)


def test_a_region_with_no_class_is_unknown_and_named(intake, tmp_path):
    (boat,) = ex.regions("boat")
    boat["value"]["polygonlabels"] = []
    receipts = bring(intake, tmp_path, {"a.jpg": photo()} | in_label_studio(boat))
    assert "no class" in messages(receipts, "labelled")
    assert np.array_equal(labels(intake)[photo()], np.where(SCENE == 0, 4, SCENE))


def test_the_ground_truth_wins_over_a_later_annotation(intake, tmp_path):
    task = ex.task("a.jpg", ex.regions(*ex.CORNERS), ex.regions("water"))
    task["annotations"][0]["ground_truth"] = True
    bring(intake, tmp_path, {"a.jpg": photo(), "e.json": [task]})
    assert np.array_equal(labels(intake)[photo()], SCENE)


def with_boat(**change):
    document = ex.labelme("a.jpg")
    document["shapes"][2] |= change
    return {"a.json": document}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (with_boat(points=[[0, 0], [None, 9], [9, 0]]), "not a number"),
        (with_boat(label=None), "damaged"),
        ({"a.json": ex.labelme("a.jpg", imageWidth=48)}, "not the shape of its photo"),
        ({"a.json": ex.labelme("a.jpg", imageWidth=64_000, imageHeight=48_000)}, "limit"),
        (coco_with(packed_boat()[:-6]), "cut off"),
        (coco_with([5, 5]), "size"),
        ({"a.xml": "<annotations><track/></annotations>"}, "CVAT for images"),
        ({"a.xml": VOC_BOAT[:-9]}, "not valid XML"),
        ({"a.txt": "0 10 20 9 9"}, "line 1"),
        ({"a_mask.jpg": encode_jpeg(SCENE[..., None].repeat(3, 2))}, "JPEG"),
        ({"a.png": encode_png(NUMBERED), "_classes.csv": "boat,sky"}, "_classes.csv"),
    ],
)
def test_a_damaged_label_is_named_and_its_photo_queued(intake, tmp_path, files, cause):
    assert cause in messages(bring(intake, tmp_path, {"a.jpg": photo()} | files))
    assert [each.origin for each in intake.store.photos()] == ["model-labelled"]


def test_masks_with_classes_of_their_own_are_not_trained_on_as_they_are(tmp_path):
    files = {"images/a.jpg": photo(), "masks/a.png": encode_png(SCENE)}
    with pytest.raises(InputError, match="label import"):
        find_pairs(ex.write(tmp_path, files | {"class_names.txt": CLASS_NAMES}))
