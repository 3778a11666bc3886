"""Which photo to label next: the one that would teach the model most."""

from collections.abc import Sequence

import numpy as np

from data.sets.splits import distances
from labeling.store import LabelStore, Photo, Status

COMPARED_WITH = 300  # Finished photos, spread evenly over all of them.
TYPICAL_DOUBT = 0.05
TYPICAL_DISTANCE = 40


def labelling_queue(store: LabelStore, skipped: Sequence[int] = ()) -> list[Photo]:
    """The photos whose numbers are in `skipped` come last, in that order."""
    photos = store.photos()
    waiting = [photo for photo in photos if photo.status in (Status.DRAFT, Status.SENT_BACK)]
    done = [p.signature for p in photos if p.status in (Status.SUBMITTED, Status.APPROVED)]
    novelty = np.zeros(len(waiting))
    if waiting and done:
        sample = done[:: len(done) // COMPARED_WITH + 1]
        novelty = distances([photo.signature for photo in waiting], sample).min(axis=1)

    def worth(pair: tuple[Photo, float]) -> tuple[bool, bool, float]:
        photo, distance = pair
        lesson = min(1, photo.doubt / TYPICAL_DOUBT) + min(1, distance / TYPICAL_DISTANCE)
        return photo.status == Status.SENT_BACK, photo.flagged, lesson + photo.doubt

    ranked = sorted(zip(waiting, novelty.tolist(), strict=True), key=worth, reverse=True)
    turns = {photo_id: turn for turn, photo_id in enumerate(skipped)}
    return sorted((photo for photo, _ in ranked), key=lambda photo: turns.get(photo.id, -1))
