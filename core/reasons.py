"""Every reason to hold, and the one rule that turns reasons into a verdict."""

from collections.abc import Iterable
from enum import StrEnum, auto


class Verdict(StrEnum):
    SAFE = auto()
    UNSAFE = auto()
    UNSURE = auto()


class Reason(StrEnum):
    OBSTACLE = auto()
    APPROACHING = auto()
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
    SIZE_CHANGED = auto()
    WORKER_CRASHED = auto()
    SETTINGS_CHANGED = auto()
    SETTINGS_INVALID = auto()


_UNSAFE = {
    Reason.OBSTACLE: "Something is in the way. Hold the launch.",
    Reason.APPROACHING: "Something is heading into the corridor. Hold until it has passed.",
}
_UNSURE = {
    Reason.WEAK_EVIDENCE: "There may be something small in the way. Look at the marked spot.",
    Reason.DEPTH_OBJECTS: "The depth model sees something in the way. Look for yourself.",
    Reason.TOO_SMALL: "The picture is too small to show a boat. Use a higher resolution.",
    Reason.TOO_DARK: "It is too dark to see a boat. Check the way yourself.",
    Reason.BLOWN_OUT: "The picture is overexposed. Check the way yourself, then the camera.",
    Reason.FLAT: "The picture is blank. Check the way yourself, then uncover the lens.",
    Reason.STATIC: "The picture is noise. Check the way yourself, then the camera's cable.",
    Reason.FOG: "Fog could hide a boat. Check the way yourself.",
    Reason.MISTED: "The picture is blurred. Check the way yourself, then wipe the lens.",
    Reason.GLARE: "Glare could hide a boat. Check the way yourself.",
    Reason.SMEARED: "Part of the picture is damaged. Check the way yourself, then the network.",
    Reason.VIEW_HIDDEN: "Drops, dirt or glare hide part of the way. Check it, then wipe the lens.",
    Reason.NO_SEA: "No sea is in the window. Check where the camera points.",
    Reason.SKY_FOR_WATER: "Part of the water looks like sky. Check it for a white hull.",
    Reason.NOTHING_WATCHED: "Ignored zones cover most of the way. Shrink them in Calibrate.",
    Reason.CORRIDOR_OUT_OF_VIEW: "The corridor is not in view. Turn the camera or the heading.",
    Reason.HORIZON_MISMATCH: "There is water above the set horizon. Set it again in Calibrate.",
    Reason.CAMERA_MOVED: "The view differs from the calibrated one. Aim the camera or calibrate.",
    Reason.STARTING: "Waiting for the first picture.",
    Reason.CLEARING: "The way looks clear. Wait a moment while that is confirmed.",
    Reason.STALE: "No fresh picture. Check the way yourself.",
    Reason.CAMERA_LOST: "No contact with the camera. Check the way yourself; it is being retried.",
    Reason.CAMERA_HUNG: "The camera is not answering. Check the way yourself; it is being retried.",
    Reason.FROZEN: "The picture has stopped moving. Check the way yourself, then the camera.",
    Reason.LAGGING: "The picture is arriving late. Check the way yourself, then the network.",
    Reason.SIZE_CHANGED: "The picture changed size. Wait a moment, and check the window.",
    Reason.WORKER_CRASHED: "The check failed and is restarting. Check the way yourself.",
    Reason.SETTINGS_CHANGED: "The settings changed. Wait a moment while the way is checked again.",
    Reason.SETTINGS_INVALID: "The settings file has an error. Mend it, or restore it in Calibrate.",
}
ADVICE = _UNSAFE | _UNSURE


def verdict_of(reasons: Iterable[Reason]) -> Verdict:
    """Safe is the absence of every reason to hold."""
    present = set(reasons)
    if not present:
        return Verdict.SAFE
    return Verdict.UNSAFE if present & _UNSAFE.keys() else Verdict.UNSURE
