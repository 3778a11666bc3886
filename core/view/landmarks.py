"""Small patches of land that can be found again in other light, and how far they have moved."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from core.classes import Array, Rgb
from core.fitting import median
from core.photos import resize

SHRINK = 2  # Landmarks are matched in a frame of half the reference size.
RADIUS = 14  # Of a landmark's patch, in that frame's pixels.
SEARCH = 10
MOST = 16
LEAST = 3  # Fewer prove nothing.
FAINTEST_CORNER = 0.02  # Of the strongest.
MATCH = 0.5  # The correlation from which a landmark counts as found.
DISTINCT = 0.85  # Its patch matches less than this when it is a few pixels out of place.
STEADY_SHARE = 0.6  # Of the frames that it was chosen on, in which it is found in its place.
AGREEMENT_PX = 3.5  # In reference pixels, as is all that leaves this module.
FOUND_SHARE = 0.35


@dataclass(frozen=True, eq=False)
class Landmarks:
    places: Array  # Column and row of each one's middle, in the shrunk frame.
    patches: Array

    @property
    def places_px(self) -> Array:
        return np.asarray((self.places + 0.5) * SHRINK)

    def __len__(self) -> int:
        return len(self.places)


def edges_of(rgb: Rgb) -> Array:
    """The strength of edges, whichever side is lighter: outlines stay when the sun moves."""
    small = resize(rgb, (rgb.shape[1] // SHRINK, rgb.shape[0] // SHRINK))
    red, green, blue = cv2.split(cv2.morphologyEx(small, cv2.MORPH_GRADIENT, np.ones((3, 3))))
    return cv2.LUT(cv2.max(cv2.max(red, green), blue), _SQUARE_ROOT)


_SQUARE_ROOT = (np.sqrt(np.arange(256)) * 15.9).astype(np.uint8)


def choose_landmarks(frames: Sequence[Rgb], is_land: Array, is_barred: Array) -> Landmarks:
    """Corners on land, well away from what `is_barred`, that most of the frames show in place."""
    all_edges = [edges_of(rgb) for rgb in frames]
    typical = np.median(all_edges, axis=0).astype(np.uint8)
    size_wh = typical.shape[::-1]
    land, barred = (cv2.resize(mask.view(np.uint8), size_wh) for mask in (is_land, is_barred))
    allowed = cv2.dilate(land, np.ones((3, 3), np.uint8))
    allowed[cv2.dilate(barred, np.ones((2 * RADIUS + 5,) * 2, np.uint8)) > 0] = 0
    allowed[:RADIUS], allowed[-RADIUS - 1 :] = 0, 0
    allowed[:, :RADIUS], allowed[:, -RADIUS - 1 :] = 0, 0
    corners = cv2.goodFeaturesToTrack(typical, 4 * MOST, FAINTEST_CORNER, RADIUS, None, allowed, 7)
    chosen = []
    for x, y in np.reshape([] if corners is None else corners, (-1, 2)).astype(int).tolist():
        patch = typical[y - RADIUS : y + RADIUS + 1, x - RADIUS : x + RADIUS + 1]
        matches = [_match(edges, patch, (x, y)) for edges in all_edges]
        is_in_place = [score >= MATCH and np.hypot(*shift) <= 1.5 for shift, score in matches]
        if np.mean(is_in_place) >= STEADY_SHARE and _is_distinct(typical, patch, (x, y)):
            chosen.append((float(np.min([score for _, score in matches])), (x, y), patch))
    steadiest = sorted(chosen, key=lambda each: -each[0])[:MOST]
    side = 2 * RADIUS + 1
    return Landmarks(
        np.array([place for _, place, _ in steadiest], int).reshape(-1, 2),
        np.array([patch for _, _, patch in steadiest], np.uint8).reshape(-1, side, side),
    )


def _scores(edges: Array, patch: Array, place: tuple[int, int]) -> Array:
    """The correlation at each shift, from -SEARCH to SEARCH."""
    side = 2 * (RADIUS + SEARCH) + 1
    around = cv2.getRectSubPix(edges, (side, side), place)
    return cv2.matchTemplate(around, patch, cv2.TM_CCOEFF_NORMED)


def _is_distinct(edges: Array, patch: Array, place: tuple[int, int]) -> bool:
    """A piece of a straight shoreline matches all along it."""
    scores = _scores(edges, patch, place)
    scores[SEARCH - 3 : SEARCH + 4, SEARCH - 3 : SEARCH + 4] = 0
    return bool(scores.max() < DISTINCT)


def _match(edges: Array, patch: Array, place: tuple[int, int]) -> tuple[Array, float]:
    """The best shift, to a part of a pixel, and its correlation."""
    scores = _scores(edges, patch, place)
    _, best, _, (x, y) = cv2.minMaxLoc(scores)
    if not (0 < x < 2 * SEARCH and 0 < y < 2 * SEARCH):
        return np.zeros(2), 0.0  # Its best place is farther off than we look.
    shift = (x + _peak_offset(scores[y, x - 1 : x + 2]), y + _peak_offset(scores[y - 1 : y + 2, x]))
    return np.subtract(shift, SEARCH), best


def _peak_offset(three: Array) -> float:
    """Of the parabola through them, from the middle one."""
    before, peak, after = three.tolist()
    return float((after - before) / (2 * (2 * peak - before - after) + 1e-6))


def find_movement(landmarks: Landmarks, rgb: Rgb) -> Array | None:
    """The 2 x 3 matrix from where things were to where they are. None if too few are found."""
    edges = edges_of(rgb)
    places = landmarks.places.tolist()
    matches = [_match(edges, *each) for each in zip(landmarks.patches, places, strict=True)]
    is_found = np.array([score >= MATCH for _, score in matches])
    needed = max(LEAST - 1, FOUND_SHARE * len(landmarks))
    if is_found.sum() < needed:
        return None
    before = landmarks.places_px[is_found]
    shifts = np.array([shift for shift, _ in matches])[is_found] * SHRINK
    agrees = np.linalg.norm(shifts[:, None] - shifts, axis=2) <= AGREEMENT_PX
    most = agrees[agrees.sum(axis=1).argmax()]
    if is_found.sum() >= 2 * LEAST:
        # Under a roll or a zoom, landmarks shift by different amounts.
        turned, fits = cv2.estimateAffinePartial2D(
            before, before + shifts, ransacReprojThreshold=AGREEMENT_PX / 2
        )
        if turned is not None and fits.sum() >= max(needed, most.sum() + 2):
            return np.asarray(turned)
    if most.sum() < needed:
        return None
    return np.column_stack([np.eye(2), median(shifts[most])])
