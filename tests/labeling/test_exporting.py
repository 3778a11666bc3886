import io
import zipfile

import numpy as np
import pytest
from PIL import Image

from core import InputError
from core.photos import read_photo
from data.formats.masks import read_mask
from labeling.exporting import export_folder, export_zip
from labeling.store import Status
from tests.labeling.samples import MASK, photo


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
