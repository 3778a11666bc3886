"""Every reason to hold, what each means, and the one rule that turns reasons into a verdict."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum, auto


class Verdict(StrEnum):
    SAFE = auto()
    UNSAFE = auto()
    UNSURE = auto()


class Reason(StrEnum):
    OBSTACLE = auto()
    APPROACHING = auto()
    OVERHEAD = auto()
    WEAK_EVIDENCE = auto()
    DEPTH_OBJECTS = auto()
    # The picture.
    TOO_SMALL = auto()
    TOO_DARK = auto()
    BLOWN_OUT = auto()
    FLAT = auto()
    STATIC = auto()
    FOG = auto()
    MISTED = auto()
    GLARE = auto()
    SMEARED = auto()
    VIEW_HIDDEN = auto()
    NO_SEA = auto()
    SKY_FOR_WATER = auto()
    # The calibration.
    NOTHING_WATCHED = auto()
    CORRIDOR_OUT_OF_VIEW = auto()
    HEADING_NOT_WATCHED = auto()
    HORIZON_MISMATCH = auto()
    CAMERA_MOVED = auto()
    # The stream and the monitor.
    STARTING = auto()
    CLEARING = auto()
    STALE = auto()
    CAMERA_LOST = auto()
    CAMERA_HUNG = auto()
    FROZEN = auto()
    LAGGING = auto()
    TOO_SLOW = auto()
    SIZE_CHANGED = auto()
    WORKER_CRASHED = auto()
    SETTINGS_CHANGED = auto()
    SETTINGS_INVALID = auto()

    @property
    def meaning(self) -> Meaning:
        return MEANINGS[self]

    @property
    def words(self) -> str:
        return self.replace("_", " ")


@dataclass(frozen=True)
class Meaning:
    """All that the code asks about a reason. The defaults are those of a fault in the picture."""

    advice: str  # What the operator should do.
    verdict: Verdict = Verdict.UNSURE
    # It is about the set heading alone, so what the frame says of other headings still holds.
    knows_other_headings: bool = False
    # The picture is good enough to tell where the camera points, and whether it is frozen.
    shows_the_view: bool = False
    # It comes from counting pixels, so a higher threshold can lift it.
    depends_on_threshold: bool = False
    # It comes and goes from frame to frame, so history names another reason if there is one.
    flutters: bool = False
    # The frame is not of this view, now. So nothing that it shows is a reason beside this one.
    voids_the_frame: bool = False
    # Frames arrive, but they are not of the present. If that lasts, the stream is opened again.
    needs_reconnecting: bool = False
    # The equipment or its set-up has failed, and neither weather nor night is the cause.
    is_outage: bool = False


MEANINGS = {
    Reason.OBSTACLE: Meaning(
        "Something is in the way. Hold the launch.",
        verdict=Verdict.UNSAFE,
        knows_other_headings=True,
        shows_the_view=True,
        depends_on_threshold=True,
    ),
    Reason.APPROACHING: Meaning(
        "Something is heading into the corridor. Hold until it has passed.",
        verdict=Verdict.UNSAFE,
        knows_other_headings=True,
        shows_the_view=True,
    ),
    Reason.OVERHEAD: Meaning(
        "The survey found a wire or a bridge over the way. If it is clear of the flight, accept it "
        "in Set up.",
        verdict=Verdict.UNSAFE,
        shows_the_view=True,
    ),
    Reason.WEAK_EVIDENCE: Meaning(
        "There may be something small in the way. Look at the marked spot.",
        knows_other_headings=True,
        shows_the_view=True,
        depends_on_threshold=True,
        flutters=True,
    ),
    Reason.DEPTH_OBJECTS: Meaning(
        "The depth model sees something in the way. Look for yourself.", shows_the_view=True
    ),
    Reason.TOO_SMALL: Meaning("The picture is too small to show a boat. Use a higher resolution."),
    Reason.TOO_DARK: Meaning("It is too dark to see a boat. Check the way yourself."),
    Reason.BLOWN_OUT: Meaning(
        "The picture is overexposed. Check the way yourself, then the camera."
    ),
    Reason.FLAT: Meaning("The picture is blank. Check the way yourself, then uncover the lens."),
    Reason.STATIC: Meaning(
        "The picture is noise. Check the way yourself, then the camera's cable."
    ),
    Reason.FOG: Meaning("Fog could hide a boat. Check the way yourself."),
    Reason.MISTED: Meaning("The picture is blurred. Check the way yourself, then wipe the lens."),
    Reason.GLARE: Meaning("Glare could hide a boat. Check the way yourself."),
    Reason.SMEARED: Meaning(
        "Part of the picture is damaged. Check the way yourself, then the network."
    ),
    Reason.VIEW_HIDDEN: Meaning(
        "Drops, dirt or glare hide part of the way. Check it, then wipe the lens.",
        depends_on_threshold=True,
    ),
    Reason.NO_SEA: Meaning(
        "No sea is in the window. Check where the camera points.", shows_the_view=True
    ),
    Reason.SKY_FOR_WATER: Meaning(
        "Part of the water looks like sky. Check it for a white hull.", shows_the_view=True
    ),
    Reason.NOTHING_WATCHED: Meaning(
        "Zones or scenery hide most of the way. Look at it in Set up.", shows_the_view=True
    ),
    Reason.CORRIDOR_OUT_OF_VIEW: Meaning(
        "The corridor is not in view. Turn the camera or the heading.",
        shows_the_view=True,
        knows_other_headings=True,
    ),
    Reason.HEADING_NOT_WATCHED: Meaning(
        "That heading is not watched. Check the way yourself, or turn to one that is."
    ),
    Reason.HORIZON_MISMATCH: Meaning(
        "There is water above the set horizon. Correct it in Set up.", shows_the_view=True
    ),
    Reason.CAMERA_MOVED: Meaning(
        "The camera has moved. Aim it as it was, or survey again in Set up.",
        shows_the_view=True,
        voids_the_frame=True,
        is_outage=True,
    ),
    Reason.STARTING: Meaning("Waiting for the first picture."),
    Reason.CLEARING: Meaning(
        "The way looks clear. Wait a moment while that is confirmed.",
        knows_other_headings=True,
        flutters=True,
    ),
    Reason.STALE: Meaning("No fresh picture. Check the way yourself.", is_outage=True),
    Reason.CAMERA_LOST: Meaning(
        "No contact with the camera. Check the way yourself; it is being retried.",
        is_outage=True,
    ),
    Reason.CAMERA_HUNG: Meaning(
        "The camera is not answering. Check the way yourself; it is being retried.",
        is_outage=True,
    ),
    Reason.FROZEN: Meaning(
        "The picture has stopped moving. Check the way yourself, then the camera.",
        voids_the_frame=True,
        needs_reconnecting=True,
        is_outage=True,
    ),
    Reason.LAGGING: Meaning(
        "The picture is arriving late. Check the way yourself.",
        needs_reconnecting=True,
        is_outage=True,
    ),
    Reason.TOO_SLOW: Meaning(
        "The camera sends too few pictures. Check the way yourself, then raise its frame rate.",
        is_outage=True,
    ),
    Reason.SIZE_CHANGED: Meaning(
        "The picture changed size. Wait a moment, and check the window.", voids_the_frame=True
    ),
    Reason.WORKER_CRASHED: Meaning(
        "The check failed and is restarting. Check the way yourself.",
        is_outage=True,
    ),
    Reason.SETTINGS_CHANGED: Meaning(
        "The settings changed. Wait a moment while the way is checked again."
    ),
    Reason.SETTINGS_INVALID: Meaning(
        "The settings file has an error. Mend it, or restore it in Set up.",
        is_outage=True,
    ),
}


def verdict_of(reasons: Iterable[Reason]) -> Verdict:
    """Safe is the absence of every reason to hold."""
    verdicts = {reason.meaning.verdict for reason in reasons}
    if not verdicts:
        return Verdict.SAFE
    return Verdict.UNSAFE if Verdict.UNSAFE in verdicts else Verdict.UNSURE
