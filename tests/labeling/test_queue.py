import numpy as np

from core.photos import encode_jpeg
from labeling.notes import review_notes
from labeling.queue import labelling_queue
from labeling.store import Status
from tests.labeling.samples import MASK, photo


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


def test_what_was_sent_back_comes_first_and_what_was_skipped_last(intake):
    for number in range(4):
        intake.add(photo(number), name=f"{number}.jpg", flagged=number != 2)
    intake.store.set_status(3, Status.SENT_BACK, revision=None, who="a", comment="The mast.")
    assert [p.id for p in labelling_queue(intake.store, skipped=[4, 1])] == [3, 2, 4, 1]


def test_notes_flag_likely_slips():
    assert review_notes(MASK, MASK) == []
    assert "sky under water" in review_notes(MASK[::-1], MASK[::-1])[0]
    assert "no label" in review_notes(np.full_like(MASK, 4), MASK)[0]
    assert "first marked as obstacle" in review_notes(np.ones_like(MASK), MASK)[0]
    assert review_notes(np.full_like(MASK, 4), MASK, is_partial=True) == []
