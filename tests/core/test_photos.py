import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from core import InputError
from core.photos import encode_png, read_photo, resize


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def difference(one, other):
    return np.abs(one.astype(int) - other).mean()


@pytest.mark.parametrize(
    ("mode", "kind"),
    [
        ("RGB", "JPEG"),
        ("CMYK", "JPEG"),
        ("RGBA", "PNG"),
        ("P", "PNG"),
        ("RGB", "WEBP"),
        ("CMYK", "TIFF"),
    ],
)
def test_formats_give_the_same_picture(boat, mode, kind):
    image = Image.fromarray(boat)
    content = saved(image.quantize() if mode == "P" else image.convert(mode), kind)
    assert difference(read_photo(content), boat) < 3


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
def test_sixteen_bit_grey_is_scaled(boat, kind):
    content = saved(Image.fromarray(boat[..., 1].astype(np.uint16) * 257), kind)
    assert np.array_equal(read_photo(content)[..., 0], boat[..., 1])


def test_what_is_under_a_transparent_pixel_is_not_seen(boat):
    image = Image.fromarray(boat)
    image.putalpha(0)
    assert not read_photo(saved(image, "PNG")).any()


def test_phone_photos_come_upright(shared):
    upright = read_photo(shared / "phone/landscape_1.jpg")
    for orientation in (3, 6, 8):
        assert difference(read_photo(shared / f"phone/landscape_{orientation}.jpg"), upright) < 15
    assert read_photo(shared / "phone/samplefilehub.heif").shape[2] == 3


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
@pytest.mark.parametrize("share", [0, 0.01, 0.5, 0.95])
def test_a_cut_off_file_is_an_error_that_names_it(boat, kind, share):
    content = saved(Image.fromarray(boat), kind)
    with pytest.raises(InputError, match="båt 1"):
        read_photo(content[: int(len(content) * share)], name="båt 1", side_px=480)


def test_too_many_pixels_are_refused_from_the_header():
    png = bytearray(encode_png(np.zeros((4, 4), np.uint8)))
    png[16:24] = struct.pack(">II", 20_000, 13_000)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    with pytest.raises(InputError, match="260 megapixels is over the limit of 250"):
        read_photo(bytes(png))


def test_a_large_photo_is_shrunk_and_still_comes_upright(boat):
    exif = Image.Exif()
    exif[0x0112] = 6
    content = saved(Image.fromarray(np.rot90(boat)).convert("RGBA"), "PNG", exif=exif)
    assert difference(read_photo(content, side_px=480), resize(boat, (480, 270))) < 1
