"""The faults that people are told of, and what one moment says about each."""

from dataclasses import dataclass
from enum import StrEnum, auto

from core.reasons import Reason, Verdict


class Fault(StrEnum):
    CAMERA_LOST = auto()
    CAMERA_FROZEN = auto()
    CAMERA_MOVED = auto()
    DARK_BY_DAY = auto()
    DISK_FULL = auto()
    NO_ANSWER = auto()


# What is said when each starts, and when it ends.
WORDS = {
    Fault.CAMERA_LOST: ("The camera is lost", "The camera is back"),
    Fault.CAMERA_FROZEN: ("The picture is frozen", "The picture moves again"),
    Fault.CAMERA_MOVED: ("The camera has moved", "The camera's aim is right again"),
    Fault.DARK_BY_DAY: ("The picture is dark while the sun is up", "The picture is light again"),
    Fault.DISK_FULL: ("The disk is full or failing", "The disk works again"),
    Fault.NO_ANSWER: ("The tower cannot tell whether the way is clear", "The tower answers again"),
}
NO_CONTACT = {Reason.CAMERA_LOST, Reason.CAMERA_HUNG}
# Pictures arrive, although none is checked.
POOR_CONTACT = {Reason.LAGGING, Reason.TOO_SLOW, Reason.SMEARED}


@dataclass(frozen=True, kw_only=True)
class Sample:
    """The tower at one moment."""

    reasons: tuple[Reason, ...]
    is_checking: bool  # Frames of the present are being checked.
    is_aim_proven: bool = False  # By landmarks, which even a poor picture may show.
    detail: str | None = None
    disk_trouble: str | None = None


def evidence(sample: Sample, *, is_night: bool, must_be_light: bool) -> dict[Fault, bool | None]:
    """For each fault: it is there, it is not, or None when this moment cannot tell.

    A camera that has moved shows nothing of it at night. That must not pass for its being mended.
    """
    reasons = set(sample.reasons) - {Reason.CLEARING}
    is_dark = Reason.TOO_DARK in reasons
    has_contact = sample.is_checking or bool(reasons & POOR_CONTACT) or Reason.FROZEN in reasons
    shows_the_view = sample.is_checking and all(r.meaning.shows_the_view for r in reasons)
    verdicts = {reason.meaning.verdict for reason in reasons}
    is_unsure = not sample.is_checking or verdicts == {Verdict.UNSURE}
    # An obstacle in a poor picture may be no obstacle, so that is not yet an answer.
    has_answer = sample.is_checking and Verdict.UNSURE not in verdicts
    # Night excuses a poor picture, and its lights pass for obstacles. It excuses nothing else.
    is_excused = is_night and sample.is_checking and bool(reasons)
    return {
        Fault.CAMERA_LOST: _seen(bool(reasons & NO_CONTACT), ruled_out=has_contact),
        Fault.CAMERA_FROZEN: _seen(Reason.FROZEN in reasons, ruled_out=shows_the_view),
        Fault.CAMERA_MOVED: _seen(
            Reason.CAMERA_MOVED in reasons, ruled_out=shows_the_view or sample.is_aim_proven
        ),
        Fault.DARK_BY_DAY: _seen(
            is_dark and must_be_light, ruled_out=sample.is_checking and not is_dark
        ),
        Fault.DISK_FULL: sample.disk_trouble is not None,
        Fault.NO_ANSWER: None if is_excused else _seen(is_unsure, ruled_out=has_answer),
    }


def _seen(is_there: bool, *, ruled_out: bool) -> bool | None:
    if is_there:
        return True
    return False if ruled_out else None


def cause(fault: Fault, sample: Sample) -> str:
    """What is known of it, and what to do."""
    if fault is Fault.DISK_FULL:
        return sample.disk_trouble or ""
    if fault is Fault.DARK_BY_DAY:
        return "Something may cover the lens. Check the way yourself, then the camera."
    advice = [r.meaning.advice for r in sample.reasons if r.meaning.verdict is Verdict.UNSURE]
    return " ".join(filter(None, [sample.detail, *advice]))
