"""A label as a mask of its upright photo."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageOps

from core.classes import OBSTACLE, UNKNOWN, WATER, Mask, Rgb
from core.drawing import WHITE, tint
from core.errors import InputError
from core.photos import fit_within, open_image, read_photo
from data.formats.annotations.names import CLASSES, known_class
from data.formats.annotations.painting import paint, patch_of, require_paintable
from data.formats.annotations.shapes import Shape, Size
from data.formats.masks import resize_mask
from labeling.importing.questions import Answers, Question, UnclearError, key_for
from labeling.importing.sorting import Label

PREVIEW_PX = 720
UPRIGHT, STORED = "upright", "stored"
OVERHANG = 1.05  # How far past its photo's edge a corner may lie.


@dataclass
class Fit:
    label: Label
    photo: Path | bytes
    photo_name: str
    boxes: Label | None = None  # Pascal VOC's, for the same photo as a mask.

    def mask(self, answers: Answers) -> tuple[Mask, list[str]]:
        """With remarks for the user. Raises all of its open questions at once."""
        classes, unanswered = {}, []
        for name in dict.fromkeys(shape.name for shape in self._shapes):
            question, known = self._class_question(name), known_class(name)
            if answers.get(question.key) in CLASSES:
                classes[name] = CLASSES[answers[question.key]]
            elif known is None or question.key in answers:
                unanswered.append(question)
            else:
                classes[name] = known
        frame, turn = self._likeliest_frame, self._turn_question()
        if len(self._canvases) > 1:
            frame = answers.get(turn.key, "")
        if frame not in turn.choices:
            unanswered.append(turn)
        if unanswered:
            raise UnclearError(unanswered)
        mask, remarks = self._painted(classes, frame)
        if frame == STORED:
            remarks.append("it was drawn without the photo's EXIF turn, and is now turned with it")
        _, remarks_of_reading = self._read
        return mask, remarks_of_reading + remarks

    def preview(self, frame: str | None = None) -> Rgb:
        classes = {shape.name: _known_or_unknown(shape.name) for shape in self._shapes}
        rgb, mask = self._small(self._painted(classes, frame or self._likeliest_frame)[0])
        return tint(rgb, mask, 0.4)

    @cached_property
    def _read(self) -> tuple[list[Shape], list[str]]:
        return self.label.annotation.shapes_and_remarks()

    @cached_property
    def _shapes(self) -> list[Shape]:
        shapes, size_wh = self._read[0], self.label.annotation.size_wh
        if self.boxes and size_wh:
            if self.boxes.annotation.size_wh != size_wh:
                raise InputError(f"it does not have the size that {self.boxes.name} states")
            boxes, _ = self.boxes.annotation.shapes_and_remarks()
            return shapes + [box for box in boxes if not _is_outlined(box, shapes, size_wh)]
        return shapes

    @cached_property
    def _header(self) -> tuple[Size, int]:
        """The photo's size as it is stored, and its EXIF orientation."""
        with open_image(self.photo, name=self.photo_name) as image:
            orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
            return image.size, orientation if orientation in range(1, 9) else 1

    @cached_property
    def _canvases(self) -> dict[str, Size]:
        """The size of what it may have been drawn on: the upright photo, or the stored one."""
        (stored_wh, orientation), annotation = self._header, self.label.annotation
        frames = {UPRIGHT: stored_wh[::-1] if orientation > 4 else stored_wh}
        frames |= {STORED: stored_wh} if orientation != 1 else {}
        if (stated := annotation.size_wh) is None:
            return frames
        require_paintable(stated)
        canvases = {frame: stated for frame, size in frames.items() if _same_shape(size, stated)}
        if not canvases:
            sizes = ["x".join(map(str, size)) for size in (stated, frames[UPRIGHT])]
            raise InputError(f"it is {sizes[0]}, which is not the shape of its photo ({sizes[1]})")
        if annotation.is_drawn_upright and UPRIGHT in canvases:
            return {UPRIGHT: stated}
        if UPRIGHT not in canvases and not any(shape.stencil for shape in self._shapes):
            # Some tools show a photo upright, but state its stored size.
            canvases[UPRIGHT] = stated[::-1]
            reach = np.concatenate([shape.points for shape in self._shapes]).max(axis=0)
            holding = {f: size for f, size in canvases.items() if (reach / size < OVERHANG).all()}
            return holding or canvases
        return canvases

    @property
    def _likeliest_frame(self) -> str:
        return next(iter(self._canvases))

    def _painted(self, classes: Mapping[str, int], frame: str) -> tuple[Mask, list[str]]:
        size_wh, shapes = self._canvases[frame], self._shapes
        if self.label.annotation.size_wh is None:
            shapes = [replace(shape, points=shape.points * size_wh) for shape in shapes]
        mask, remarks = paint(shapes, classes, size_wh)
        if frame == STORED:
            image = Image.fromarray(mask)
            image.getexif()[ExifTags.Base.Orientation] = self._header[1]
            ImageOps.exif_transpose(image, in_place=True)
            mask = np.asarray(image)
        return mask, remarks

    def _small(self, mask: Mask) -> tuple[Rgb, Mask]:
        rgb = read_photo(self.photo, name=self.photo_name, side_px=PREVIEW_PX)
        rgb = fit_within(rgb, PREVIEW_PX)
        return rgb, resize_mask(mask, (rgb.shape[1], rgb.shape[0]))

    def _class_question(self, name: str) -> Question:
        # A word means the same everywhere. A number or a colour does so only within its folder.
        key, subject = f"{self.label.file.folder_name}:{name}", f"The number {name}"
        if name.startswith("#"):
            subject = "A colour"
        elif not name.isdecimal():
            key, subject = unicodedata.normalize("NFC", name), f"The name {name!r}"
        text = f"{subject} in {self.label.source} has no class. Which is it?"
        caption, draw = f"The bright part of {self.photo_name}", self._later()
        return Question(key, text, tuple(CLASSES), lambda: {caption: draw()._spotlight(name)})

    def _later(self) -> Callable[[], Fit]:
        """A question may wait for long, so it must not hold on to decoded masks."""
        return partial(Fit, self.label, self.photo, self.photo_name, self.boxes)

    def _spotlight(self, name: str) -> Rgb:
        classes = {shape.name: OBSTACLE if shape.name == name else WATER for shape in self._shapes}
        rgb, mask = self._small(self._painted(classes, self._likeliest_frame)[0])
        lit = (mask == OBSTACLE).astype(np.uint8)
        picture = np.where(lit[..., None], rgb, rgb // 3)
        outlines, _ = cv2.findContours(lit, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
        return np.asarray(cv2.drawContours(picture, outlines, -1, WHITE, 2))

    def _turn_question(self) -> Question:
        text = (
            f"The camera turned {self.photo_name} by an EXIF note, which some tools ignore. "
            f"For {self.label.source}, were such photos shown upright, or as they are stored?"
        )
        frames, draw = (UPRIGHT, STORED), self._later()
        key = key_for("turn", self.label.source)
        return Question(key, text, frames, lambda: {f: draw().preview(f) for f in frames})


def _known_or_unknown(name: str) -> int:
    value = known_class(name)
    return UNKNOWN if value is None else value


def _same_shape(size_wh: Size, other_wh: Size) -> bool:
    return abs(size_wh[0] / size_wh[1] * other_wh[1] / other_wh[0] - 1) <= 0.01


def _is_outlined(box: Shape, mask_shapes: Sequence[Shape], size_wh: Size) -> bool:
    """Whether the mask has the box's class inside it. CVAT leaves boxes out of its masks."""
    area, inside = patch_of(box, size_wh)
    alike = (shape for shape in mask_shapes if shape.name == box.name)
    return any(patch_of(shape, size_wh)[1][area][inside].any() for shape in alike)
