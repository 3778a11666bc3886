"""What the label store holds: photos, their labels, and what was done to them."""

from dataclasses import dataclass
from enum import StrEnum

from core.classes import Mask
from core.errors import InputError
from data.formats.masks import read_mask, resize_mask
from labeling.edits import Edit, rasterise

WORKING_PX = 2048


class Status(StrEnum):
    DRAFT = "draft"
    SUBMITTED = "submitted"
    APPROVED = "approved"
    SENT_BACK = "sent back"


class LabelError(InputError):
    """The photo or its label does not allow this, so trying again will not help."""


class LabelConflictError(LabelError):
    """Someone else has changed the label since it was shown."""


class AlreadyStoredError(LabelConflictError):
    """Someone else has just added the same photo."""


@dataclass(frozen=True)
class Photo:
    id: int
    sha256: str
    name: str
    file: str
    width: int  # Upright, at full resolution.
    height: int
    taken: float | None
    signature: bytes
    flagged: bool
    deleted: bool
    status: str
    revision: int
    model: str | None  # Which model made the first mask. None: it was imported.
    doubt: float
    applied: int  # How many of the edits are in force. The rest can be redone.
    shares: str  # JSON: the share of each class.
    side: str | None  # Of the training split, once it has one.
    partial: bool  # From Quick check: all is unknown but what a person vouched for.
    # While a submitted or approved label is being changed: its status then, and a digest of the
    # edits that were in force. Undoing the changes brings the status back.
    former_status: str | None
    former_edits: str | None

    @property
    def origin(self) -> str:
        if self.applied:
            return "corrected"
        if self.partial:
            return "quick check"
        return "model-labelled" if self.model else "imported"

    @property
    def working_wh(self) -> tuple[int, int]:
        scale = min(1.0, WORKING_PX / max(self.width, self.height))
        return max(1, round(self.width * scale)), max(1, round(self.height * scale))


@dataclass(frozen=True)
class Label:
    photo: Photo
    base_png: bytes
    doubt_png: bytes | None
    edits: tuple[Edit, ...]  # Those in force, then those that were undone, the latest first.

    @property
    def in_force(self) -> tuple[Edit, ...]:
        return self.edits[: self.photo.applied]

    @property
    def undone(self) -> tuple[Edit, ...]:
        return self.edits[self.photo.applied :]

    def base(self, size_wh: tuple[int, int]) -> Mask:
        return resize_mask(read_mask(self.base_png, name=self.photo.name), size_wh)

    def mask(self, size_wh: tuple[int, int] | None = None) -> Mask:
        return rasterise(self.base(size_wh or self.photo.working_wh), self.in_force)


@dataclass(frozen=True)
class Event:
    at: float
    who: str
    what: str
    comment: str
