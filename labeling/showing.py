"""A label as the pages show it. Places are fractions of the photo."""

import zlib
from collections.abc import Collection
from typing import Any

import cv2
import numpy as np

from core.classes import OBSTACLE, UNKNOWN, Array, Mask, Rgb
from core.drawing import CLASS_COLOURS, tint
from core.photos import fit_within, read_photo
from core.site.journal import local_time
from data.formats.masks import read_mask
from labeling.edits import rasterise
from labeling.notes import review_notes
from labeling.records import Label, Photo, Status
from labeling.store import LabelStore

Json = dict[str, Any]
THUMBNAIL_PX = 320
MOST_DOUBTS = 8
MOST_PLACES = 200
NEARBY = 0.01  # Changes closer than this share of the photo's width are one place.


def facts(photo: Photo) -> Json:
    names = ("id", "sha256", "name", "status", "origin", "revision", "deleted", "flagged")
    return {name: getattr(photo, name) for name in names}


def progress(store: LabelStore, label: Label, *, known: Collection[str] = ()) -> Json:
    """What changes while a photo is open. The edits whose keys are `known` are only named."""
    sent_back = (e for e in store.events(label.photo.id) if e.what == Status.SENT_BACK)
    return facts(label.photo) | {
        "base_id": zlib.crc32(label.base_png),
        "in_force": [edit.key for edit in label.in_force],
        "undone": [edit.key for edit in label.undone],
        "edits": [vars(edit) for edit in label.edits if edit.key not in known],
        "sent_back": next(map(vars, sent_back), None),
    }


def for_editing(store: LabelStore, label: Label) -> Json:
    doubt = _outlines(read_mask(label.doubt_png), MOST_DOUBTS) if label.doubt_png else []
    first = label.base(label.photo.working_wh)
    return progress(store, label) | _drawable(label.photo, first) | {"doubt": doubt}


def for_review(store: LabelStore, label: Label) -> Json:
    photo = label.photo
    first = label.base(photo.working_wh)
    mask = rasterise(first, label.in_force)
    changes = _places(mask != first)
    history = [
        f"{local_time(event.at):%Y-%m-%d %H:%M} {event.what} by {event.who}. {event.comment}"
        for event in store.events(photo.id)
    ]
    return (
        facts(photo)
        | _drawable(photo, mask)
        | {
            # Where nobody changed anything, the obstacles are what there is to check.
            "places": changes or _places(mask == OBSTACLE),
            "place_is": "Change" if changes else "Obstacle",
            "notes": review_notes(mask, first, is_partial=photo.partial),
            "history": history,
        }
    )


def thumbnail(store: LabelStore, label: Label) -> tuple[Rgb, list[str]]:
    """The photo under its label, and the notes on it."""
    path = store.working_path(label.photo.sha256)
    rgb = fit_within(read_photo(path, name=label.photo.name, side_px=THUMBNAIL_PX), THUMBNAIL_PX)
    first = label.base((rgb.shape[1], rgb.shape[0]))
    mask = rasterise(first, label.in_force)
    picture = tint(rgb, mask, 0.3)
    if label.photo.partial:
        picture[mask == UNKNOWN] = rgb[mask == UNKNOWN]
    obstacles = (mask == OBSTACLE).astype(np.uint8)
    edges = cv2.morphologyEx(obstacles, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    picture[edges > 0] = CLASS_COLOURS[OBSTACLE]
    return picture, review_notes(mask, first, is_partial=label.photo.partial)


def _drawable(photo: Photo, mask: Mask) -> Json:
    """The mask goes as runs of equal values: a browser may alter the values in a PNG."""
    flat = mask.ravel()
    starts = np.flatnonzero(np.r_[True, flat[1:] != flat[:-1]])
    return {
        "size": photo.working_wh,
        "run_starts": starts.tolist(),
        "run_values": flat[starts].tolist(),
        "colours": CLASS_COLOURS,
        "is_partial": bool(photo.partial),
    }


def _outlines(areas: Array, most: int) -> list[list[list[float]]]:
    """Of the largest areas."""
    contours, _ = cv2.findContours(areas, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    largest = sorted(contours, key=cv2.contourArea, reverse=True)[:most]
    smooth = (cv2.approxPolyDP(contour, 1, True)[:, 0] for contour in largest)
    return [((corners + 0.5) / areas.shape[::-1]).round(4).tolist() for corners in smooth]


def _places(pixels: Array) -> list[list[float]]:
    """Left, top, right and bottom of each group of pixels, the largest first."""
    height, width = pixels.shape
    side = max(3, round(NEARBY * width)) | 1
    joined = cv2.dilate(pixels.astype(np.uint8), np.ones((side, side), np.uint8))
    contours, _ = cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    largest = sorted(contours, key=cv2.contourArea, reverse=True)[:MOST_PLACES]
    return [
        [x / width, y / height, (x + across) / width, (y + down) / height]
        for x, y, across, down in map(cv2.boundingRect, largest)
    ]
