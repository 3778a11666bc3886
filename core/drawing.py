"""Pictures of results. Nothing here decides anything."""

import math

import cv2
import numpy as np

from core.classes import OBSTACLE, SKY, UNKNOWN, WATER, Array, Mask, Rgb
from core.corridor.geometry import Geometry
from core.reasons import Verdict
from core.result import CheckResult
from core.rules import Window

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
    x, y, wide, tall = cv2.boundingRect(found)
    if wide:
        part = picture[y : y + tall, x : x + wide]
        red = np.hstack([np.eye(3) * 0.55, np.array(CLASS_COLOURS[OBSTACLE])[:, None] * 0.45])
        part[:] = cv2.copyTo(
            cv2.transform(part, red), found[y : y + tall, x : x + wide], part.copy()
        )
    for zone in rules.ignore:
        _draw_ignored(picture, zone)
    if window := rules.rectangle:
        rows, columns = window.slices(picture.shape)
        corners = (columns.start + 1, rows.start + 1), (columns.stop - 2, rows.stop - 2)
        cv2.rectangle(picture, *corners, BLACK, 3)
        cv2.rectangle(picture, *corners, WHITE, 2)
    if rules.corridor:
        draw_line(picture, Geometry(rules.corridor, height / width).outline())
    for obstacle in result.obstacles[::-1]:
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
    if banner:
        text = "  ".join([result.verdict.upper(), *result.reasons])
        write(picture, text, (8, 30), ground=VERDICT_COLOURS[result.verdict])
    return picture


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


def _draw_ignored(picture: Rgb, zone: Window) -> None:
    rows, columns = zone.slices(picture.shape)
    part = picture[rows, columns] // 2
    for x in range(0, sum(part.shape[:2]), 14):
        cv2.line(part, (x, 0), (0, x), (170, 170, 170))
    picture[rows, columns] = part
    write(picture, "ignored", (columns.start, rows.start + 20))


def contact_sheet(pictures: list[Rgb], *, columns: int = 3) -> Rgb:
    width, height = 640, 400
    sheet = np.zeros((-(-len(pictures) // columns) * height, columns * width, 3), np.uint8)
    for index, picture in enumerate(pictures):
        scale = min((width - 4) / picture.shape[1], (height - 4) / picture.shape[0])
        small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        y, x = index // columns * height, index % columns * width
        sheet[y : y + small.shape[0], x : x + small.shape[1]] = small
    return sheet
