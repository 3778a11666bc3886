"""How much there is to retrain on, and whether enough of it is new."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from labeling.datasets import MIN_LABELS
from labeling.store import LabelStore, Photo, Status
from models.registry import Registry

# A retraining is worth its minutes with this many new pictures of either kind, or a mix.
ENOUGH_WHOLE, ENOUGH_PARTIAL = 12, 25


@dataclass(frozen=True)
class Material:
    """Approved pictures."""

    whole: int = 0
    partial: int = 0  # From Quick check.

    @classmethod
    def of(cls, photos: Iterable[Photo]) -> Material:
        are_partial = [bool(photo.partial) for photo in photos]
        return cls(are_partial.count(False), are_partial.count(True))


@dataclass(frozen=True)
class Readiness:
    now: Material
    last: Material | None  # What the last retraining had, if there was one.

    @classmethod
    def of(cls, store: LabelStore, registry: Registry) -> Readiness:
        # A model that came in a bundle learned from another computer's labels.
        records = (v.record for v in registry.versions() if not v.record.get("imported"))
        last = next((Material(**r["material"]) for r in records if "material" in r), None)
        return cls(Material.of(store.photos(status=Status.APPROVED)), last)

    @property
    def new(self) -> Material:
        last = self.last or Material()
        return Material(
            max(0, self.now.whole - last.whole), max(0, self.now.partial - last.partial)
        )

    @property
    def can_start(self) -> bool:
        return self.now.whole + self.now.partial >= MIN_LABELS

    @property
    def share(self) -> float:
        """Of what is enough."""
        return min(1.0, round(self.new.whole / ENOUGH_WHOLE + self.new.partial / ENOUGH_PARTIAL, 6))

    @property
    def words(self) -> str:
        since = "New since the last retraining" if self.last else "Labelled pictures"
        counts = (
            f"{since}: {self.new.partial} from Quick check, and {self.new.whole} labelled whole."
        )
        if self.share == 1:
            return f"There is enough new material to retrain. {counts}"
        partial, whole = (
            math.ceil(round((1 - self.share) * enough, 3))
            for enough in (ENOUGH_PARTIAL, ENOUGH_WHOLE)
        )
        return (
            f"There is not enough new material yet. {counts} "
            f"It takes {partial} more from Quick check, or {whole} more labelled whole."
        )
