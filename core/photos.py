"""Photo files to upright RGB arrays, and back."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
import pi_heif
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from core.classes import Array, Rgb
from core.errors import InputError

MAX_MEGAPIXELS = 250
STRIP_ROWS = 128
FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "HEIF", "BMP")
PHOTO_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jfif", ".png", ".webp", ".tif", ".tiff", ".heic", ".heif", ".bmp"}
)

pi_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = None  # open_image applies our own limit, with a message that names it.


class NotAPhotoError(InputError):
    """The bytes are in no photo format. They may still be a video."""


@contextmanager
def open_image(source: Path | bytes, *, name: str) -> Iterator[Image.Image]:
    """Open without decoding. Whatever goes wrong inside becomes an error that names the file."""
    try:
        stream = io.BytesIO(source) if isinstance(source, bytes) else source
        with Image.open(stream, formats=FORMATS) as image:
            megapixels = image.width * image.height / 1e6
            if megapixels > MAX_MEGAPIXELS:
                raise InputError(
                    f"{name}: {megapixels:.0f} megapixels is over the limit of {MAX_MEGAPIXELS}"
                )
            if image.format == "HEIF" and _is_cut_off(source):
                raise InputError(f"{name}: cut off or damaged")
            yield image
    except InputError:
        raise
    except UnidentifiedImageError as error:
        raise NotAPhotoError(
            f"{name}: empty, damaged or not a photo (JPEG, PNG, WebP, TIFF or HEIC)"
        ) from error
    except MemoryError:
        raise InputError(f"{name}: too large for this computer's memory") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or f"cut off or damaged ({str(error).strip()})"
        raise InputError(f"{name}: {cause}") from error


def _is_cut_off(heif: Path | bytes) -> bool:
    """The decoder makes up what is missing, so see that the file is as long as its boxes say."""
    with io.BytesIO(heif) if isinstance(heif, bytes) else heif.open("rb") as file:
        length, start = file.seek(0, io.SEEK_END), 0
        while start + 8 <= length:
            file.seek(start)
            head = file.read(16)
            size = int.from_bytes(head[:4])
            size = int.from_bytes(head[8:]) if size == 1 else size
            if size < 8:  # It runs to the end, or is padding.
                return False
            start += size
        return start > length


def read_photo(source: Path | bytes, *, name: str | None = None, side_px: int | None = None) -> Rgb:
    """Decode a photo, upright.

    With `side_px`, a large photo is shrunk by a whole factor that keeps its longer side at
    least that long, which JPEG can do while decoding.
    """
    name = name or (str(source) if isinstance(source, Path) else "the photo")
    with open_image(source, name=name) as image:
        if side_px:
            factor = max(1, max(image.size) // side_px)
            image.draft(None, (max(1, image.width // factor), max(1, image.height // factor)))
        if side_px and max(image.size) >= 2 * side_px:
            small = _reduced(image, max(image.size) // side_px)
            small.getexif()[ExifTags.Base.Orientation] = image.getexif().get(
                ExifTags.Base.Orientation, 1
            )
            image = small
        ImageOps.exif_transpose(image, in_place=True)
        return np.asarray(_as_rgb(image))


def _reduced(image: Image.Image, factor: int) -> Image.Image:
    """Strip by strip: a second copy of a very large photo would not fit in a Pi's memory."""
    small = Image.new("RGB", (-(-image.width // factor), -(-image.height // factor)))
    for top in range(0, image.height, STRIP_ROWS * factor):
        strip = image.crop((0, top, image.width, min(top + STRIP_ROWS * factor, image.height)))
        small.paste(_as_rgb(strip).reduce(factor), (0, top // factor))
    return small


def _as_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):
        # Pillow clips 16-bit grey to white instead of scaling it.
        image = Image.fromarray((np.asarray(image) >> 8).clip(0, 255).astype(np.uint8))
    if not image.has_transparency_data:
        return image if image.mode == "RGB" else image.convert("RGB")
    # A see-through pixel shows nothing, whatever colour is stored under it.
    layer, backed = image.convert("RGBA"), Image.new("RGB", image.size)
    backed.paste(layer, mask=layer)
    return backed


def is_clutter(path: Path) -> bool:
    """What operating systems leave beside people's files."""
    return (
        path.name.startswith(".")
        or path.name.lower() in {"thumbs.db", "desktop.ini"}
        or path.name in {"__MACOSX", "@eaDir"}
    )


def files_under(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if is_clutter(path):
            continue
        if not path.is_dir():
            yield path
        elif not path.is_symlink():
            yield from files_under(path)


def resize(image: Array, size_wh: tuple[int, int]) -> Array:
    """Resize without aliasing. Halving is several times as fast as a general area filter."""
    width, height = size_wh
    while image.shape[1] >= 2 * width and image.shape[0] >= 2 * height:
        half_wh = (image.shape[1] // 2, image.shape[0] // 2)
        image = cv2.resize(image, half_wh, interpolation=cv2.INTER_LINEAR)
    return image if image.shape[:2] == (height, width) else cv2.resize(image, size_wh)


def fit_within(image: Array, side_px: int) -> Array:
    """Shrink, if need be, so that the longer side is at most `side_px`."""
    height, width = image.shape[:2]
    scale = min(1.0, side_px / max(width, height))
    return resize(image, (max(1, round(width * scale)), max(1, round(height * scale))))


def encode_jpeg(rgb: Rgb, *, quality: int = 85) -> bytes:
    bgr = cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR)
    return cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def encode_png(image: Array) -> bytes:
    """An RGB or RGBA array as such a file, a mask as a mode-L file."""
    stored = image
    if image.ndim == 3:
        has_alpha = image.shape[2] == 4
        stored = cv2.cvtColor(image, cv2.COLOR_RGBA2BGRA if has_alpha else cv2.COLOR_RGB2BGR)
    return cv2.imencode(".png", stored)[1].tobytes()
