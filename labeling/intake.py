"""One photo into the store, with the label it came with or the model's."""

import contextlib
import hashlib
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

import numpy as np
from PIL import ExifTags

from core.checker import LaunchChecker
from core.classes import UNKNOWN, Mask, Rgb
from core.errors import InputError
from core.files.archives import safe_name
from core.files.atomic import write_atomically
from core.photos import encode_jpeg, fit_within, open_image, read_photo, resize
from core.view.survey import Survey
from data.formats.pairs import require_same_shape
from labeling.prelabel import prelabel
from labeling.records import WORKING_PX, LabelConflictError, Photo, Status
from labeling.store import LabelStore

SIGNATURE_WH = (16, 12)


@dataclass(frozen=True)
class Receipt:
    name: str
    outcome: Literal["added", "labelled", "duplicate", "left out", "note", "error"]
    message: str = ""


@dataclass(frozen=True)
class Intake:
    store: LabelStore
    checker: LaunchChecker
    who: str
    survey: Survey | None = None  # The site's, for pre-labels.

    def add(
        self,
        content: bytes,
        *,
        name: str,
        mask: Mask | None = None,
        mask_name: str = "",
        approved: bool = False,
        flagged: bool = False,
        taken: float | None = None,
    ) -> Receipt:
        sha256 = hashlib.sha256(content).hexdigest()
        known = self.store.find(sha256)
        if known and flagged:
            self.store.flag(known.id)
        # A label may follow its photo, so long as it replaces nobody's work.
        if known and (mask is None or not _is_untouched(known)):
            return self._duplicate(known, name, mask, approved=approved)
        rgb = _working_copy(content, name)
        if mask is not None:
            require_same_shape(rgb, mask, name=mask_name)
        facts = {} if known else self._keep_files(content, name, rgb, taken)
        facts |= {"flagged": True} if flagged else {}
        try:
            if mask is None:
                self._prelabel(rgb, facts, known, what="added")
                return Receipt(name, "added")
            facts |= {"model": None, "status": Status.APPROVED if approved else Status.SUBMITTED}
            what = "imported as approved" if approved else "imported"
            self.store.put(facts, mask, None, who=self.who, what=what, replacing=known)
            return Receipt(name, "labelled")
        except LabelConflictError:  # Another import was quicker, so now the photo is known.
            return self.add(
                content,
                name=name,
                mask=mask,
                mask_name=mask_name,
                approved=approved,
                flagged=flagged,
                taken=taken,
            )

    def set_partial_label(self, content: bytes, mask: Mask, *, name: str, taken: float) -> bool:
        """The mask is unknown but for what a person vouched for. With no such pixel, it goes.

        False, with nothing changed, if someone has worked on the photo in another way.
        """
        known = self.store.find(hashlib.sha256(content).hexdigest())
        if known and not _is_as_answered(known):
            return False
        if (mask == UNKNOWN).all():
            if known:
                self.store.discard(known.id, revision=known.revision)
            return True
        facts: dict[str, Any] = {"partial": True, "model": None, "status": Status.APPROVED}
        if not known:
            facts |= self._keep_files(content, name, _working_copy(content, name), taken)
        self.store.put(facts, mask, None, who=self.who, what="quick check", replacing=known)
        return True

    def refresh(self, photo: Photo) -> None:
        """A pre-label that nobody has touched is made again when the model has changed."""
        is_outdated = _is_untouched(photo) and photo.model != self.checker.first_look.version
        if is_outdated and not self.store.label(photo.id).edits:
            rgb = self.store.working_copy(photo)
            with contextlib.suppress(LabelConflictError):  # Someone else has just opened it too.
                self._prelabel(rgb, {}, photo, what="pre-labelled again")

    def _keep_files(
        self, content: bytes, name: str, rgb: Rgb, taken: float | None
    ) -> dict[str, Any]:
        """Writes a new photo and its working copy, and gives the facts for its row."""
        facts = _facts(content, name, rgb, taken)
        write_atomically(self.store.original_path(facts["file"]), content)
        write_atomically(self.store.working_path(facts["sha256"]), encode_jpeg(rgb, quality=93))
        return facts

    def _prelabel(self, rgb: Rgb, facts: dict[str, Any], known: Photo | None, *, what: str) -> None:
        mask, doubt = prelabel(self.checker, rgb, self.survey)
        facts = facts | {"model": self.checker.first_look.version, "doubt": float(doubt.mean())}
        self.store.put(facts, mask, doubt, who=self.who, what=what, replacing=known)

    def _duplicate(self, known: Photo, name: str, mask: Mask | None, *, approved: bool) -> Receipt:
        if known.deleted:
            return Receipt(
                name, "duplicate", f"is {known.name}, deleted; restore it in the gallery"
            )
        message = f"already there as {known.name}"
        if mask is not None:
            if not np.array_equal(mask, self.store.label(known.id).mask(mask.shape[::-1])):
                message += ", with a different label, which was kept"
            elif approved and known.status != Status.APPROVED:
                self.store.set_status(
                    known.id, Status.APPROVED, revision=known.revision, who=self.who
                )
                message += ", and now approved"
        return Receipt(name, "duplicate", message)


def _working_copy(content: bytes, name: str) -> Rgb:
    # A little under, so that a phone's 4032 pixels can be decoded at half size.
    return fit_within(read_photo(content, name=name, side_px=WORKING_PX - 32), WORKING_PX)


def _is_as_answered(photo: Photo) -> bool:
    return photo.origin == "quick check" and photo.status == Status.APPROVED and not photo.deleted


def _is_untouched(photo: Photo) -> bool:
    return photo.origin == "model-labelled" and photo.status == Status.DRAFT and not photo.deleted


def _facts(content: bytes, name: str, rgb: Rgb, taken: float | None) -> dict[str, Any]:
    with open_image(content, name=name) as image:
        stamp = image.getexif().get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.DateTimeOriginal)
        is_landscape = rgb.shape[1] >= rgb.shape[0]  # When upright. The file may lie on its side.
        width, height = sorted(image.size, reverse=is_landscape)
        suffix = f".{image.format}".lower()
    with contextlib.suppress(ValueError, OverflowError):
        taken = taken or datetime.strptime(str(stamp), "%Y:%m:%d %H:%M:%S").timestamp()
    if min(width, height) < 16:
        raise InputError(f"{name}: {width}x{height} pixels is too small to label")
    sha256 = hashlib.sha256(content).hexdigest()
    return {
        "sha256": sha256,
        "name": safe_name(Path(name).name),
        "file": sha256 + suffix,
        "width": width,
        "height": height,
        "taken": taken,
        "signature": resize(rgb, SIGNATURE_WH).tobytes(),
    }
