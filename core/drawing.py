"""Pictures of results. Nothing here decides anything."""

import math

import cv2
import numpy as np

from core.classes import OBSTACLE, SKY, UNKNOWN, WATER, Array, Mask, Rgb
from core.corridor.geometry import Geometry
from core.obstacles import Obstacle
from core.photos import fit_within
from core.reasons import Reason, Verdict
from core.result import CheckResult
from core.rules import Window
from core.view.survey import FixtureKind, Survey
from core.vision.findings import covered_by

Colour = tuple[int, int, int]
CLASS_COLOURS: dict[int, Colour] = {
    OBSTACLE: (255, 64, 48),
    WATER: (0, 200, 170),
    SKY: (130, 110, 255),
    UNKNOWN: (255, 214, 0),
}
VERDICT_COLOURS: dict[Verdict, Colour] = {
    Verdict.SAFE: (20, 128, 74),
    Verdict.UNSAFE: (200, 36, 36),
    Verdict.UNSURE: (245, 180, 30),
}
WHITE: Colour = (255, 255, 255)
BLACK: Colour = (16, 20, 26)
SCENERY: Colour = (40, 120, 255)
MOST_ARROWS = 5


def colour_mask(mask: Mask) -> Rgb:
    table = np.zeros((1, 256, 3), np.uint8)
    table[0, list(CLASS_COLOURS)] = list(CLASS_COLOURS.values())
    return cv2.LUT(cv2.merge([mask] * 3), table)


def tint(rgb: Rgb, mask: Mask, opacity: float) -> Rgb:
    return cv2.addWeighted(rgb, 1 - opacity, colour_mask(mask), opacity, 0)


def write(
    picture: Rgb, text: str, xy: tuple[int, int], *, ground: Colour = BLACK, size: int = 1
) -> None:
    """A label on a plate whose lower left corner is at `xy`, or as near as fits."""
    font = cv2.FONT_HERSHEY_SIMPLEX, size / 2
    (width, height), _ = cv2.getTextSize(text, *font, size)
    x = max(0, min(xy[0], picture.shape[1] - width - 10))
    y = max(height + 8, min(xy[1], picture.shape[0]))
    cv2.rectangle(picture, (x, y - height - 8), (x + width + 10, y), ground, cv2.FILLED)
    ink = BLACK if sum(ground) > 440 else WHITE
    cv2.putText(picture, text, (x + 5, y - 5), *font, ink, size, cv2.LINE_AA)


def draw_line(picture: Rgb, fractions: Array, colour: Colour = WHITE, *, width: int = 2) -> None:
    points = [(fractions * picture.shape[1::-1] * 16).round().astype(np.int32)]
    cv2.polylines(picture, points, False, colour, width, cv2.LINE_AA, shift=4)


def draw_overlay(result: CheckResult, *, banner: bool = False) -> Rgb:
    """The frame, with what is watched, what is ignored and what was found."""
    evidence, rules = result.evidence, result.rules
    picture = evidence.rgb.copy()
    height, width = evidence.shape_hw
    found = cv2.compare(evidence.odds, np.zeros(1), cv2.CMP_GT)
    if (scenery := result.inspection.framing.scenery) is not None:
        found[scenery] = 0
    x, y, wide, tall = cv2.boundingRect(found)
    if wide:
        part = picture[y : y + tall, x : x + wide]
        red = np.hstack([np.eye(3) * 0.55, np.array(CLASS_COLOURS[OBSTACLE])[:, None] * 0.45])
        part[:] = cv2.copyTo(
            cv2.transform(part, red), found[y : y + tall, x : x + wide], part.copy()
        )
    _hatch(picture, covered_by(rules.ignore, picture.shape), (170, 170, 170), "ignored")
    if window := rules.rectangle:
        rows, columns = window.slices(picture.shape)
        corners = (columns.start + 1, rows.start + 1), (columns.stop - 2, rows.stop - 2)
        cv2.rectangle(picture, *corners, BLACK, 3)
        cv2.rectangle(picture, *corners, WHITE, 2)
    if geometry := result.inspection.geometry:
        draw_line(picture, geometry.outline())
    for obstacle in _outermost(result.obstacles)[::-1]:
        colour = CLASS_COLOURS[OBSTACLE if obstacle.pixels else UNKNOWN]
        if not obstacle.blocking:
            if not obstacle.pixels or obstacle.right - obstacle.left > 0.25:
                continue
            colour = WHITE
        corner = (round(obstacle.left * width) - 4, round(obstacle.top * height) - 4)
        other = (round(obstacle.right * width) + 3, round(obstacle.bottom * height) + 3)
        cv2.rectangle(picture, corner, other, colour, 2 if obstacle.blocking else 1)
        if rules.corridor and (obstacle.range_m or math.inf) < 4 * rules.corridor.length_m:
            write(picture, f"{obstacle.range_m:.0f} m", (corner[0], other[1] + 22))
    _point_at_causes(picture, result)
    if banner:
        text = "  ".join([result.verdict.upper(), *(reason.words for reason in result.reasons)])
        write(picture, text, (8, 30), ground=VERDICT_COLOURS[result.verdict])
    return picture


def _outermost(obstacles: list[Obstacle]) -> list[Obstacle]:
    """A piece of a boat that was found apart needs no box of its own. The nearest come first."""
    kept: list[Obstacle] = []
    for obstacle in obstacles:
        if not any(nearer.surrounds(obstacle) for nearer in kept):
            kept.append(obstacle)
    return kept


def draw_range_rings(picture: Rgb, geometry: Geometry) -> None:
    edges = np.array([0.0, 1.0])
    horizon = np.column_stack([edges, geometry.camera.horizon_at(edges)])
    draw_line(picture, horizon, CLASS_COLOURS[UNKNOWN], width=1)
    for step, share in enumerate((1, 2 / 3, 1 / 3)):
        range_m = geometry.corridor.length_m * share
        ring = geometry.ring(range_m)
        if len(ring):
            draw_line(picture, ring, width=1)
            x, y = ring[len(ring) * (3 + step) // 20] * picture.shape[1::-1]
            write(picture, f"{range_m:.0f} m", (int(x), int(y) + 10))


def _point_at_causes(picture: Rgb, result: CheckResult) -> None:
    seen, reasons = result.inspection, result.reasons
    yellow, red = CLASS_COLOURS[UNKNOWN], CLASS_COLOURS[OBSTACLE]
    if seen.doubt:
        spoilt = cv2.resize(seen.doubt.cells.view(np.uint8), picture.shape[1::-1]).view(bool)
        _hatch(picture, spoilt, yellow, seen.doubt.reason.words)
    blocking = [obstacle for obstacle in _outermost(result.obstacles) if obstacle.blocking]
    for obstacle in blocking[:MOST_ARROWS] if reasons else ():
        _arrow_to(picture, obstacle, red if obstacle.pixels else yellow)
    for obstacle in result.approaching:
        _arrow_to(picture, obstacle, red, "approaching")
    if Reason.OVERHEAD in reasons and (survey := seen.framing.survey):
        for fixture in survey.waiting:
            if fixture.kind is FixtureKind.OVERHEAD:
                draw_box(picture, fixture.box, red, "wire or bridge")
    if Reason.CAMERA_MOVED in reasons and (view := seen.framing.lost_view):
        _inset(picture, view.picture, "it should look like this")
    if Reason.HORIZON_MISMATCH in reasons and seen.rules.corridor:
        level = seen.rules.corridor.horizon
        draw_line(picture, np.array([(0, level), (1, level)]), yellow)
        write(picture, "the set horizon", (8, int(level * len(picture))), ground=yellow)


def _arrow_to(picture: Rgb, obstacle: Obstacle, colour: Colour, text: str = "") -> None:
    """A swimmer is a few pixels, and a box round them is easy to miss."""
    height, width = picture.shape[:2]
    x, y = round((obstacle.left + obstacle.right) / 2 * width), round(obstacle.top * height) - 8
    for ink, thickness in ((BLACK, 6), (colour, 3)):
        cv2.arrowedLine(picture, (x, y - 34), (x, y), ink, thickness, cv2.LINE_AA, tipLength=0.35)
    if text:
        write(picture, text, (x + 8, y - 20), ground=colour)


def _inset(picture: Rgb, other: Rgb, text: str) -> None:
    small = fit_within(other, min(picture.shape[:2]) * 2 // 3)
    small = cv2.copyMakeBorder(small, 0, 3, 3, 0, cv2.BORDER_CONSTANT, value=CLASS_COLOURS[UNKNOWN])
    picture[: len(small), -small.shape[1] :] = small
    corner = (picture.shape[1] - small.shape[1], len(small) + 20)
    write(picture, text, corner, ground=CLASS_COLOURS[UNKNOWN])


def draw_box(picture: Rgb, box: Window, colour: Colour, text: str) -> None:
    rows, columns = box.slices(picture.shape)
    cv2.rectangle(
        picture, (columns.start - 3, rows.start - 3), (columns.stop + 2, rows.stop + 2), colour, 2
    )
    write(picture, text, (columns.start - 3, rows.start - 5), ground=colour)


def _hatch(picture: Rgb, pixels: Array, colour: Colour, text: str) -> None:
    left, top, width, height = cv2.boundingRect(pixels.view(np.uint8))
    if not width:
        return
    area = np.s_[top : top + height, left : left + width]
    hatched = cv2.convertScaleAbs(picture[area], alpha=0.65)
    for x in range(0, width + height, 14):
        cv2.line(hatched, (x, 0), (0, x), colour)
    picture[area] = cv2.copyTo(hatched, pixels[area].view(np.uint8), picture[area].copy())
    write(picture, text, (left + int(pixels[top, left:].argmax()), top + 20))


def draw_survey(survey: Survey) -> Rgb:
    """What it learned: scenery, captions, landmarks, the horizon, and what waits for a person."""
    view = survey.view
    picture = view.picture.copy()
    picture[survey.excused] = picture[survey.excused] // 2 + np.array(SCENERY, np.uint8) // 2
    _hatch(picture, survey.cameras_own, (170, 170, 170), "moves with the camera")
    if view.horizon:
        ends = view.horizon.rows(picture.shape)[[0, -1]] / len(picture)
        draw_line(picture, np.column_stack([(0, 1), ends]), CLASS_COLOURS[UNKNOWN], width=1)
    for place in view.landmarks.places_px.astype(int).tolist():
        cv2.circle(picture, place, 7, WHITE, 2, cv2.LINE_AA)
    for fixture in survey.fixtures:
        colour = SCENERY if fixture.number in survey.accepted else CLASS_COLOURS[OBSTACLE]
        draw_box(picture, fixture.box, colour, str(fixture.number))
    return picture


def contact_sheet(pictures: list[Rgb], *, columns: int = 3) -> Rgb:
    width, height = 640, 400
    sheet = np.zeros((-(-len(pictures) // columns) * height, columns * width, 3), np.uint8)
    for index, picture in enumerate(pictures):
        scale = min((width - 4) / picture.shape[1], (height - 4) / picture.shape[0])
        small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        y, x = index // columns * height, index % columns * width
        sheet[y : y + small.shape[0], x : x + small.shape[1]] = small
    return sheet
