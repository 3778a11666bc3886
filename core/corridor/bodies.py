"""Group marked pixels into bodies, and find the waterline that each stands on."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from core.classes import SKY, Array
from core.corridor.geometry import Geometry
from core.fitting import median
from core.vision.evidence import CELL_PX, REFERENCE_PX, Evidence
from core.vision.findings import contrast_with, pieces

SHORE_PX = REFERENCE_PX // 4 + 1  # Anything this wide may be a shore, with a range to each column.
SPAN_PX = REFERENCE_PX // 8 + 1
JUT_PX = 3  # What reaches this far below a shoreline is a boat in front of it.
FAT_PX = 6
OVER_RIPPLES = 4
FAINTEST_PART = 0.2  # Of a thing's strongest contrast.
OVERHANG_M = 2.0  # How far a bow may reach past its waterline.
FRAGMENT_GAP_PX = 40  # A mast found in pieces belongs to the hull under it.


@dataclass
class Body:
    """Pixels that belong together, each with the row of the waterline that it stands on."""

    rows: Array
    columns: Array
    feet: Array

    def part(self, kept: Array) -> Body:
        return Body(self.rows[kept], self.columns[kept], self.feet[kept])


def find_bodies(evidence: Evidence, marked: Array, geometry: Geometry) -> list[Body]:
    standing: list[Body] = []
    fragments: list[Body] = []
    for rows, columns in pieces(marked):
        if np.ptp(columns) >= SHORE_PX:
            is_span = _spans_over_sky(rows, columns, evidence)
            if is_span.any():
                lower_edge = greatest_per_column(rows[is_span], columns[is_span])[columns[is_span]]
                standing.append(Body(rows[is_span], columns[is_span], lower_edge))
            standing += _split_shore(rows[~is_span], columns[~is_span], geometry, evidence.shape_hw)
            continue
        body = Body(rows, columns, np.full_like(rows, rows.max()))
        (fragments if _is_fragment(body, evidence) else standing).append(body)
    for fragment in sorted(fragments, key=lambda body: -body.rows.max()):
        if not any(
            _adopt(body, fragment) for body in sorted(standing, key=lambda b: -b.feet.max())
        ):
            standing.append(fragment)
    for body in standing:
        _sharpen_waterline(body, evidence)
    return standing


def _is_fragment(body: Body, evidence: Evidence) -> bool:
    """It does not stand on the water by itself: it has sky under it, or only a thin stem."""
    foot = body.rows.max()
    cell_under = min(foot // CELL_PX + 1, len(evidence.cell_classes) - 1)
    is_over_sky = evidence.cell_classes[cell_under, body.columns[-1] // CELL_PX] == SKY
    foot_width = np.ptp(body.columns[body.rows > foot - 2 * CELL_PX])
    is_on_a_stem = foot_width < 3 * CELL_PX < np.ptp(body.rows)
    return bool(is_over_sky or is_on_a_stem)


def _spans_over_sky(rows: Array, columns: Array, evidence: Evidence) -> Array:
    """A bridge or a wire may touch far land in the picture, but has a strip of sky under it."""
    is_sky = evidence.cell_classes == SKY
    lowest_sky = (len(is_sky) - 1 - is_sky[::-1].argmax(axis=0)) * is_sky.any(axis=0) * CELL_PX
    sky_row = lowest_sky[columns // CELL_PX]
    is_over = (rows < sky_row) & (sky_row < greatest_per_column(rows, columns)[columns])
    strip: Array = np.zeros((1, REFERENCE_PX), np.uint8)
    strip[0, columns[is_over]] = 1
    strip = cv2.morphologyEx(strip, cv2.MORPH_OPEN, np.ones((1, SPAN_PX), np.uint8))
    return np.asarray(is_over & (strip[0, columns] > 0))


def _adopt(body: Body, fragment: Body) -> bool:
    left, right = fragment.columns.min() - 2 * CELL_PX, fragment.columns.max() + 2 * CELL_PX
    under = (body.columns >= left) & (body.columns <= right) & (body.rows > fragment.rows.max())
    if not under.any() or body.rows[under].min() - fragment.rows.max() > FRAGMENT_GAP_PX:
        return False
    # A mast is narrow. A wire over a far shore is not, and must not borrow its range.
    if np.ptp(fragment.columns) > FRAGMENT_GAP_PX + np.ptp(fragment.rows):
        return False
    body.feet = np.append(body.feet, np.full_like(fragment.rows, body.feet[under].max()))
    body.rows = np.append(body.rows, fragment.rows)
    body.columns = np.append(body.columns, fragment.columns)
    return True


def greatest_per_column(values: Array, columns: Array) -> Array:
    greatest = np.full(REFERENCE_PX, -REFERENCE_PX, np.int64)
    np.maximum.at(greatest, columns, values)
    return greatest


def _sharpen_waterline(body: Body, evidence: Evidence) -> None:
    """The network's outline runs a few pixels wide, and at 75 m three pixels are a tenth of the
    range. The waterline is the last row where the picture itself still differs from the water."""
    foot = int(body.feet.max())
    if np.ptp(body.columns) >= SHORE_PX or not 2 * FAT_PX < foot < evidence.shape_hw[0] - FAT_PX:
        return
    columns = body.columns[body.rows > foot - 2 * FAT_PX]
    if not len(columns):
        return
    patch = evidence.rgb[foot - 2 * FAT_PX : foot + FAT_PX, columns.min() : columns.max() + 1]
    water = median(patch[2 * FAT_PX :].reshape(-1, 3))
    contrast = contrast_with(water, patch[: 2 * FAT_PX + 1])
    # The strongest few pixels of each row, since a pole fills little of its outline.
    profile = np.sort(contrast, axis=1)[:, -max(1, contrast.shape[1] // 3) :].mean(axis=1)
    excess = profile - profile.min()
    last = int(np.flatnonzero(excess >= FAINTEST_PART * excess.max())[-1])
    body.feet = np.minimum(body.feet, foot - min(FAT_PX, 2 * FAT_PX - last))


def true_size_px(body: Body, evidence: Evidence) -> tuple[int, int]:
    """Height and width of what differs from the water round it. If nothing does, of it all."""
    top, left = max(0, body.rows.min() - CELL_PX), max(0, body.columns.min() - CELL_PX)
    patch = evidence.rgb[
        top : body.rows.max() + CELL_PX + 1, left : body.columns.max() + CELL_PX + 1
    ]
    rows, columns = body.rows - top, body.columns - left
    is_water = np.ones(patch.shape[:2], bool)
    is_water[rows, columns] = False
    contrast = contrast_with(median(patch[is_water]), patch)
    own = contrast[rows, columns]
    differs = own > max(OVER_RIPPLES * median(contrast[is_water]), FAINTEST_PART * own.max())
    if differs.any():
        rows, columns = rows[differs], columns[differs]
    return int(np.ptp(rows)) + 1, int(np.ptp(columns)) + 1


def _split_shore(
    rows: Array, columns: Array, geometry: Geometry, shape_hw: tuple[int, int]
) -> Iterator[Body]:
    """A boat in front of land merges with it, but juts out below the land's waterline."""
    if not len(rows):
        return
    first, last = columns.min(), columns.max() + 1
    at = columns - first  # Each pixel's place in the lines below.
    lower_edge = greatest_per_column(rows, columns)[first:last]
    shoreline = _without_bumps(lower_edge)
    skyline = -_without_bumps(greatest_per_column(-rows, columns)[first:last])
    is_in_the_land = (rows >= skyline[at] - CELL_PX) & (rows <= shoreline[at] + 2)
    juts_out = lower_edge > shoreline + JUT_PX

    is_left_over = np.ones(len(rows), bool)
    starts_and_ends = np.flatnonzero(np.diff(juts_out, prepend=False, append=False)).reshape(-1, 2)
    nearest_first = sorted(starts_and_ends, key=lambda span: -lower_edge[slice(*span)].max())
    for start, end in nearest_first:
        is_hull = is_left_over & (at >= start) & (at < end)
        if not is_hull.any():
            continue
        foot = lower_edge[start:end].max()
        reach = foot - rows[is_hull].min()  # A mast may lean as far as it is tall.
        is_within_reach = (at >= start - reach) & (at < end + reach) & (rows < foot)
        is_rigging = is_left_over & is_within_reach & ~is_in_the_land & ~juts_out[at]
        is_boat = is_hull | is_rigging
        is_left_over &= ~is_boat
        yield Body(rows[is_boat], columns[is_boat], np.full(is_boat.sum(), foot))
    if is_left_over.any():
        feet = _with_overhang(np.minimum(lower_edge, shoreline + JUT_PX), first, geometry, shape_hw)
        yield Body(rows, columns, feet[at]).part(is_left_over)


def _without_bumps(line: Array) -> Array:
    kernel = np.ones((1, SHORE_PX), np.uint8)
    return np.asarray(cv2.morphologyEx(line[None].astype("f"), cv2.MORPH_OPEN, kernel)[0])


def _with_overhang(feet: Array, first: int, geometry: Geometry, shape_hw: tuple[int, int]) -> Array:
    """What is wide may be a ship, whose bow is as near as the waterline beside it."""
    _, dip = geometry.angles_of_pixels(feet.max(), first + feet.argmax(), shape_hw)
    overhang_px = OVERHANG_M / geometry.ranges_m(dip)[1] * geometry.camera.focal * shape_hw[1]
    kernel = np.ones((1, 2 * min(int(overhang_px), SHORE_PX) + 1), np.uint8)
    return np.asarray(cv2.dilate(feet[None].astype("f"), kernel)[0].astype(int))
