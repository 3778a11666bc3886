import io
import json
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from core import InputError
from core.photos import encode_jpeg, encode_png, read_photo
from data.formats.masks import read_mask, resize_mask
from labeling.edits import Edit, rasterise
from labeling.exporting import export_folder, export_zip
from labeling.importing import import_paths
from labeling.notes import review_notes
from labeling.queue import labelling_queue
from labeling.selecting import Selector
from labeling.session import Pen, Session
from labeling.store import LabelConflictError, Status
from labeling.viewport import Viewport
from tests.conftest import harbour, unavailable

MASK = np.full((48, 64), 1, np.uint8)
MASK[:16], MASK[20:30, 10:20], MASK[40:, :8] = 2, 0, 4
fractions = st.floats(0.05, 0.95)
points = st.tuples(fractions, fractions)
values = st.sampled_from([0, 1, 2, 4])
edits = st.one_of(
    st.builds(
        Edit,
        st.just("brush"),
        values,
        st.lists(points, min_size=1, max_size=4).map(tuple),
        st.floats(0, 0.2),
    ),
    st.builds(Edit, st.just("polygon"), values, st.tuples(points, points, points)),
    st.builds(Edit, st.just("horizon"), values, st.just(((0.1, 0.3), (0.9, 0.4)))),
    st.builds(Edit, st.sampled_from(["fill", "clear"]), values),
)


def photo(seed=0):
    return encode_jpeg(np.random.default_rng(seed).integers(0, 256, (48, 64, 3), np.uint8))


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


def test_mastr_masks_come_back_bit_for_bit(cli, shared, tmp_path):
    assert cli("label", "import", shared / "test/mastr", "--approved").returncode == 0
    assert cli("label", "export", "out").returncode == 0
    originals = sorted((shared / "test/mastr/masks").iterdir())
    assert len(list((tmp_path / "out/MaSTr1325_images_512x384").iterdir())) == len(originals) == 125
    for original in originals:
        with Image.open(tmp_path / "out/MaSTr1325_masks_512x384" / original.name) as exported:
            assert exported.mode == "L"
            assert np.array_equal(exported, Image.open(original))


@pytest.mark.parametrize("full", [False, True])
def test_an_export_is_upright_has_no_exif_and_only_what_is_approved(intake, boat, full):
    exif, file = Image.Exif(), io.BytesIO()
    exif[0x0112], exif[0x8825] = 6, {1: "N", 2: (57.0, 40.0, 0.0)}
    Image.fromarray(np.rot90(boat)).save(file, "JPEG", exif=exif, comment="private")
    intake.add(file.getvalue(), name="phone.jpg")
    intake.add(photo(), name="draft.jpg")
    intake.store.set_status(1, Status.APPROVED, revision=0, who="a")
    with zipfile.ZipFile(io.BytesIO(export_zip(intake.store, full_resolution=full))) as archive:
        manifest, jpeg, png = map(archive.read, archive.namelist())
    assert b"model-labelled" in manifest
    assert not Image.open(io.BytesIO(jpeg)).getexif()
    assert b"private" not in jpeg
    assert (
        read_photo(jpeg).shape[:2] == read_mask(png).shape == ((540, 960) if full else (384, 512))
    )
    assert (read_mask(png)[0, 0], read_mask(png)[-1, 0]) == (2, 1)


def test_an_export_replaces_its_own_files_and_nobody_elses(intake, tmp_path):
    for seed in (1, 2):
        intake.add(photo(seed), name="a.jpg", mask=MASK, approved=True)
    assert export_folder(intake.store, tmp_path / "out") == 2
    intake.store.set_deleted(2, True, who="a")
    export_folder(intake.store, tmp_path / "out")
    assert [path.name for path in tmp_path.glob("out/*/*.jpg")] == ["a.jpg"]
    (tmp_path / "out/labels.csv").unlink()
    with pytest.raises(InputError, match="there already"):
        export_folder(intake.store, tmp_path / "out")


@given(st.integers(600, 2048), fractions)
def test_a_one_pixel_mast_survives_shrinking(width, x):
    mask = np.ones((width * 3 // 4, width), np.uint8)
    mask[:, int(x * width)] = 0
    assert (resize_mask(mask, (512, 384)) == 0).any(axis=1).all()


@given(st.lists(edits, max_size=5))
def test_rasterising_gives_only_class_values_and_leaves_its_base(steps):
    base = MASK.copy()
    assert set(np.unique(rasterise(base, steps))) <= {0, 1, 2, 4}
    assert np.array_equal(base, MASK)


@given(points, st.floats(0.03, 0.09), st.sampled_from([200, 900]))
def test_a_dab_is_a_disc_where_it_was_put_at_any_resolution(point, width, side):
    rows, columns = np.nonzero(
        rasterise(np.ones((side, side), "B"), [Edit("brush", 0, (point,), width)]) == 0
    )
    assert ((columns.mean() + 0.5) / side, (rows.mean() + 0.5) / side) == pytest.approx(
        point, abs=1 / side
    )
    assert np.ptp(columns) == pytest.approx(width * side, abs=2.5)


def test_undo_and_redo_walk_through_every_state(intake):
    intake.add(photo(), name="a.jpg", mask=MASK)

    @given(st.lists(edits, min_size=1, max_size=3))
    def walk(steps):
        session = Session(intake.store, intake.store.label(1), Selector())
        states = [session.mask]
        for edit in steps:
            session.add([edit], who="a")
            states.append(session.mask)
        for by, expected in ((-1, states[-2::-1]), (1, states[1:]), (-1, states[-2::-1])):
            for state in expected:
                session.step(by, who="a")
                assert np.array_equal(session.mask, state)
        assert np.array_equal(intake.store.label(1).mask(), MASK)
        assert session.notice is None

    walk()


@given(st.sampled_from([1, 2, 4, 16]), points, points, st.integers(0, 299), st.integers(0, 199))
def test_a_canvas_pixel_means_the_photo_pixel_that_it_shows(zoom, centre, pan, x, y):
    view = Viewport().zoomed(zoom, centre).panned(pan[0] - 0.5, pan[1] - 0.5)
    places = np.dstack(np.meshgrid((np.arange(640) + 0.5) / 640, (np.arange(480) + 0.5) / 480))
    shown = view.crop(places.astype("f"), (300, 200))[y, x]
    assert view.to_photo(x + 0.5, y + 0.5, (300, 200)) == pytest.approx(shown, abs=0.0011)


def test_a_polygon_near_the_edge_leaves_no_sliver(intake):
    intake.add(photo(), name="a.jpg", mask=MASK)
    session = Session(intake.store, intake.store.label(1), Selector())
    pen = Pen("Polygon", 0, 3, Viewport(), (640, 480))
    session.draw(pen, [[(12, 240), (628, 240), (628, 468), (12, 468)]], who="a")
    assert not session.mask[25:].any()
    assert (session.mask[:16] == 2).all()


def test_two_people_keep_both_strokes_and_get_a_notice(intake):
    intake.add(photo(), name="a.jpg", mask=MASK, approved=True)
    one, two = (Session(intake.store, intake.store.label(1), Selector()) for _ in range(2))
    one.add([Edit("brush", 0, ((0.9, 0.9),), 0.1)], who="first")
    two.add([Edit("brush", 0, ((0.9, 0.1),), 0.1)], who="second")
    assert "first" in two.notice
    assert two.mask[43, 57] == two.mask[5, 57] == 0
    assert two.label.photo.status == "draft"
    with pytest.raises(LabelConflictError):
        one.step(-1, who="first")
    with pytest.raises(LabelConflictError):
        one.submit(who="first")


def test_a_damaged_label_does_not_open_as_an_empty_one(intake):
    intake.add(photo(), name="a.jpg", mask=MASK)
    intake.store.add_edits(1, [Edit("fill", 0)], who="a")
    with intake.store.database.open() as db:
        db.execute("UPDATE labels SET edits = '[]'")
    with pytest.raises(InputError, match=r"a\.jpg is damaged"):
        intake.store.label(1)


def test_the_queue_puts_flagged_then_unfamiliar_photos_first(intake, sea, boat):
    intake.add(encode_jpeg(sea), name="done.jpg", mask=np.ones((540, 960), "B"), approved=True)
    intake.add(encode_jpeg(sea, quality=70), name="familiar.jpg")
    intake.add(encode_jpeg(sea[..., ::-1]), name="unfamiliar.jpg")
    intake.add(encode_jpeg(boat), name="flagged.jpg", flagged=True)
    assert [p.name for p in labelling_queue(intake.store)] == [
        "flagged.jpg",
        "unfamiliar.jpg",
        "familiar.jpg",
    ]


def test_notes_flag_likely_slips():
    assert review_notes(MASK, MASK) == []
    assert "sky under water" in review_notes(MASK[::-1], MASK[::-1])[0]
    assert "no label" in review_notes(np.full_like(MASK, 4), MASK)[0]
    assert "first marked as obstacle" in review_notes(np.ones_like(MASK), MASK)[0]


def selection_iou(selector):
    view = harbour(("motorboat", 0, 18)).render()
    rows, columns = np.nonzero(view.mask == 0)
    outline = selector.select(view.rgb, (columns.mean() / 960, (rows.max() - 12) / 540))
    picked = rasterise(np.ones_like(view.mask), [Edit("polygon", 0, tuple(outline))]) == 0
    return (picked & (view.mask == 0)).sum() / (picked | (view.mask == 0)).sum()


def test_select_works_when_sam_cannot_be_loaded(tmp_path):
    selector = Selector(str(tmp_path))
    selector.load()
    assert selector.error
    assert selection_iou(selector) > 0.6


def test_select_with_sam():
    selector = Selector()
    selector.load()
    if selector.error:
        unavailable(f"SAM 2.1 is not to be had: {selector.error}")
    assert selector.method == "SAM 2.1"
    assert selection_iou(selector) > 0.5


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
