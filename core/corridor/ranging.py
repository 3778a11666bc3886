"""From a map of odds to things on the water: how far each is, and which headings it blocks."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from core.classes import SKY, WATER, Array
from core.corridor.geometry import Geometry
from core.obstacles import Heading, Obstacle
from core.rules import Window
from core.vision.evidence import CELL_PX, DOUBT, REFERENCE_PX, Evidence
from core.vision.findings import MAX_OBSTACLES, Findings, covered_by, describe, pieces

SHORE_PX = REFERENCE_PX // 4 + 1  # Anything this wide may be a shore, with a range to each column.
SPAN_PX = REFERENCE_PX // 8 + 1
FAT_PX = 6
OVERHANG_M = 2.0  # How far a bow may reach past its waterline.
FRAGMENT_GAP_PX = 40  # A mast found in pieces belongs to the hull under it.
ALOFT_DEG = 0.6  # A lower edge this far above the horizon is not a waterline.
HORIZON_SLACK = 0.03  # Of the frame's height.


@dataclass
class Body:
    """Pixels that belong together, each with the row of the waterline that it stands on."""

    rows: Array
    columns: Array
    feet: Array


def in_corridor(evidence: Evidence, geometry: Geometry, ignore: tuple[Window, ...]) -> Findings:
    corridor = geometry.corridor
    sweep = np.arange(-70.0, 71.0)
    sweep = np.union1d(sweep, corridor.heading_deg)
    sweep = sweep[geometry.in_view(sweep)]
    blocked = np.zeros(len(sweep), bool)
    findings = Findings(np.zeros(evidence.shape_hw, bool))
    ignored = covered_by(ignore, evidence.shape_hw)
    # Zones are cut out only now: a mast that rises from one still stands on its waterline.
    for body in _bodies(evidence, geometry):
        _sharpen_waterline(body, evidence)
        keep = ~ignored[body.rows, body.columns]
        if not keep.any():
            continue
        body = Body(body.rows[keep], body.columns[keep], body.feet[keep])
        # A column's lowest pixel is the first to come under the ceiling.
        lowest = np.flatnonzero(body.rows == _per_column(body.rows, body.columns)[body.columns])
        bearing, least_m, low_enough = _place(body, lowest, geometry, evidence.shape_hw)
        inside = geometry.contains(bearing, least_m, corridor.heading_deg) & low_enough
        blocked |= (geometry.contains(bearing, least_m, sweep[:, None]) & low_enough).any(axis=1)
        counts = np.isin(body.columns, body.columns[lowest][inside], kind="table")
        findings.doubtful[body.rows[counts], body.columns[counts]] = True
        findings.obstacles.append(_measure(body, evidence, geometry, blocking=bool(inside.any())))
    findings.obstacles.sort(key=lambda o: (not o.blocking, o.range_m or math.inf))
    del findings.obstacles[MAX_OBSTACLES:]
    findings.headings = [Heading(float(h), not b) for h, b in zip(sweep, blocked, strict=True)]
    return findings


def horizon_is_too_low(evidence: Evidence, geometry: Geometry) -> bool:
    """Water above the set horizon means that every range is too long."""
    classes = evidence.cell_classes
    height, width = classes.shape
    horizon = geometry.camera.horizon_at((np.arange(width) + 0.5) / width)
    above = (np.arange(height)[:, None] + 0.5) / height < horizon - HORIZON_SLACK
    return bool(((classes == WATER) & above).any(axis=0).mean() > 0.4)


def _per_column(values: Array, columns: Array) -> Array:
    greatest = np.full(REFERENCE_PX, -REFERENCE_PX, np.int64)
    np.maximum.at(greatest, columns, values)
    return greatest


def _angles(
    geometry: Geometry, rows: Array, columns: Array, shape_hw: tuple[int, int]
) -> tuple[Array, Array]:
    """Of the lower edge of those pixels."""
    return geometry.angles((columns + 0.5) / shape_hw[1], (rows + 1) / shape_hw[0])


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
    water = np.median(patch[2 * FAT_PX :], axis=(0, 1))
    contrast = np.abs(patch[: 2 * FAT_PX + 1] - water).max(axis=2)
    # The strongest few pixels of each row, since a pole fills little of its outline.
    profile = np.sort(contrast, axis=1)[:, -max(1, contrast.shape[1] // 3) :].mean(axis=1)
    excess = profile - profile.min()
    last = np.flatnonzero(excess >= 0.3 * excess.max())[-1]
    body.feet = np.minimum(body.feet, foot - min(FAT_PX, 2 * FAT_PX - last))


def _is_aloft(dip: Array) -> Array:
    return np.asarray(dip < -math.radians(ALOFT_DEG))


def _place(
    body: Body, picks: Array, geometry: Geometry, shape_hw: tuple[int, int]
) -> tuple[Array, Array, Array]:
    """Bearing, least possible range, and whether it is under the ceiling, of some pixels."""
    columns, feet = body.columns[picks], body.feet[picks]
    bearing, dip = _angles(geometry, body.rows[picks], columns, shape_hw)
    _, foot_dip = _angles(geometry, feet, columns, shape_hw)
    least_m = geometry.ranges_m(foot_dip)[0]
    height_m = geometry.corridor.camera_height_m - np.minimum(least_m, 1e9) * np.tan(dip)
    low_enough = height_m <= geometry.ceiling_m(least_m)
    # A wire, a bridge or a masthead shows no waterline. It is taken to be a third of the way out.
    aloft = _is_aloft(foot_dip)
    least_m[aloft] = geometry.corridor.length_m / 3
    least_m[feet >= shape_hw[0] - 2] = 0  # Its hull is somewhere below the frame.
    return bearing, least_m, low_enough | aloft


def _measure(body: Body, evidence: Evidence, geometry: Geometry, *, blocking: bool) -> Obstacle:
    obstacle = describe(evidence.odds, body.rows, body.columns)
    middle = (obstacle.left + obstacle.right) / 2
    bearing, _ = geometry.angles(middle, obstacle.bottom)
    obstacle = replace(obstacle, blocking=blocking, bearing_deg=round(math.degrees(bearing), 1))
    nearest = np.argmax(body.feet)
    foot = body.feet[nearest]
    _, dip = _angles(geometry, foot, body.columns[nearest], evidence.shape_hw)
    least_m, range_m, most_m = map(float, geometry.ranges_m(dip))
    if foot >= evidence.shape_hw[0] - 2 or math.isinf(range_m):
        return obstacle
    _, top_dip = geometry.angles(middle, obstacle.top)
    return replace(
        obstacle,
        range_m=round(range_m, 1),
        range_min_m=round(least_m, 1),
        range_max_m=round(most_m, 1) if math.isfinite(most_m) else None,
        height_m=round(geometry.corridor.camera_height_m - range_m * math.tan(top_dip), 1),
    )


def _bodies(evidence: Evidence, geometry: Geometry) -> list[Body]:
    standing: list[Body] = []
    fragments: list[Body] = []
    for rows, columns in pieces(evidence.odds > DOUBT):
        if np.ptp(columns) >= SHORE_PX:
            is_span = _spans_over_sky(rows, columns, evidence)
            if is_span.any():
                lower_edge = _per_column(rows[is_span], columns[is_span])[columns[is_span]]
                standing.append(Body(rows[is_span], columns[is_span], lower_edge))
            standing += _split_shore(rows[~is_span], columns[~is_span], geometry, evidence.shape_hw)
            continue
        body = Body(rows, columns, np.full_like(rows, rows.max()))
        under = min((rows.max() + CELL_PX) // CELL_PX, evidence.cell_classes.shape[0] - 1)
        over_sky = evidence.cell_classes[under, columns[-1] // CELL_PX] == SKY
        on_a_stem = np.ptp(columns[rows > rows.max() - 2 * CELL_PX]) < 3 * CELL_PX < np.ptp(rows)
        is_fragment = over_sky or on_a_stem
        (fragments if is_fragment else standing).append(body)
    for fragment in sorted(fragments, key=lambda body: -body.rows.max()):
        if not any(
            _adopt(body, fragment) for body in sorted(standing, key=lambda b: -b.feet.max())
        ):
            standing.append(fragment)
    return standing


def _spans_over_sky(rows: Array, columns: Array, evidence: Evidence) -> Array:
    """A bridge or a wire may touch far land in the picture, but has a strip of sky under it."""
    is_sky = evidence.cell_classes == SKY
    lowest_sky = (len(is_sky) - 1 - is_sky[::-1].argmax(axis=0)) * is_sky.any(axis=0) * CELL_PX
    sky_row = lowest_sky[columns // CELL_PX]
    is_over = (rows < sky_row) & (sky_row < _per_column(rows, columns)[columns])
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


def _split_shore(
    rows: Array, columns: Array, geometry: Geometry, shape_hw: tuple[int, int]
) -> Iterator[Body]:
    """A boat in front of land merges with it, but juts out below the land's waterline."""
    first, last = columns.min(), columns.max() + 1

    def without_bumps(values: Array) -> tuple[Array, Array]:
        edge = _per_column(values, columns)[first:last]
        kernel = np.ones((1, SHORE_PX), np.uint8)
        return edge, cv2.morphologyEx(edge[None].astype("f"), cv2.MORPH_OPEN, kernel)[0]

    feet, shoreline = without_bumps(rows)
    skyline = -without_bumps(-rows)[1]
    at = columns - first
    in_band = (rows >= skyline[at] - CELL_PX) & (rows <= shoreline[at] + 2)
    is_shore = np.ones(len(rows), bool)
    juts = np.flatnonzero(np.diff(feet > shoreline + 3, prepend=False, append=False))
    for start, end in sorted(juts.reshape(-1, 2), key=lambda span: -feet[slice(*span)].max()):
        own = is_shore & (at >= start) & (at < end)
        if own.any():
            foot = feet[start:end].max()
            reach = foot - rows[own].min()  # It may lean as far as it is tall.
            own |= is_shore & ~in_band & (rows < foot) & (at >= start - reach) & (at < end + reach)
            own &= (feet[at] <= shoreline[at] + 3) | (at >= start) & (at < end)
            is_shore &= ~own
            yield Body(rows[own], columns[own], np.full(own.sum(), foot))
    if is_shore.any():
        feet = np.minimum(feet, shoreline + 3)
        _, dip = _angles(geometry, feet.max(), first + feet.argmax(), shape_hw)
        overhang_px = OVERHANG_M / geometry.ranges_m(dip)[1] * geometry.camera.focal * shape_hw[1]
        kernel = np.ones((1, 2 * min(int(overhang_px), SHORE_PX) + 1), np.uint8)
        feet = cv2.dilate(feet[None].astype("f"), kernel)[0].astype(int)
        yield Body(rows[is_shore], columns[is_shore], feet[at[is_shore]])
