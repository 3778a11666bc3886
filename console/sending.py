"""Sends a picture of the record to labelling, and says truly what became of it."""

import hashlib
import time

from core.site.journal import Journal, Note
from labeling.intake import Intake
from labeling.store import Status


def send_picture(jpeg: bytes, taken: float, intake: Intake, journal: Journal) -> str:
    # The same moment has other bytes once it has left memory, so the note says which it was.
    noted = [note.text for note in journal.notes("sent", taken, taken)]
    sha256 = hashlib.sha256(jpeg).hexdigest()
    stored = (intake.store.find(each) for each in (*noted, sha256))
    known = next((photo for photo in stored if photo), None)
    if known is None:
        name = time.strftime("frame-%Y%m%d-%H%M%S.jpg", time.localtime(taken))
        intake.add(jpeg, name=name, flagged=True, taken=taken)
    journal.add_note(Note(taken, "sent", known.sha256 if known else sha256))
    if known is None:
        return "Sent to labelling."
    if known.deleted:
        return f"Not sent: it is {known.name}, which was deleted. Restore it in the Gallery."
    if known.status in (Status.SUBMITTED, Status.APPROVED):
        return f"Not sent: it is {known.name}, which is labelled and {known.status}."
    intake.store.flag(known.id)
    return "It is already waiting to be labelled."
