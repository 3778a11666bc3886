"""A frame as a draft would judge it, with the handles of the tool in use."""

from dataclasses import dataclass

import cv2
import numpy as np

from console.setup.draft import Draft
from console.setup.gestures import corners_of
from core.classes import Rgb
from core.drawing import BLACK, WHITE, draw_line, draw_overlay, draw_range_rings, write
from core.live.engine import Engine
from core.reasons import Reason
from core.rules import Window
from flight.proof import blind_spots

MARK = (255, 0, 255)


@dataclass(frozen=True, eq=False)
class Preview:
    picture: Rgb
    reasons: list[Reason]
    blind_spots: list[str]


def preview(engine: Engine, draft: Draft, rgb: Rgb, tool: str | None) -> Preview:
    settings = draft.settings
    result = engine.checker.check_by(rgb, settings, settings.survey or engine.survey)
    picture = draw_overlay(result)
    if geometry := draft.geometry(len(picture) / picture.shape[1]):
        draw_range_rings(picture, geometry)
    handles = []
    if tool == "window" and settings.rectangle:
        handles = corners_of(settings.rectangle)
    elif tool == "zone":
        for zone in settings.ignore:
            handles += corners_of(zone) if isinstance(zone, Window) else zone.points
        if draft.corners:
            draw_line(picture, np.array(draft.corners), MARK)
        handles += draft.corners
    elif tool == "landmark":
        for number, point in enumerate(draft.landmarks, 1):
            x, y = _pixel(picture, (point.x, point.y))
            cv2.drawMarker(picture, (x, y), MARK, cv2.MARKER_CROSS, 28, 2)
            write(picture, str(number), (x + 8, y - 8))
    for handle in handles:
        cv2.circle(picture, _pixel(picture, handle), 9, BLACK, cv2.FILLED, cv2.LINE_AA)
        cv2.circle(picture, _pixel(picture, handle), 7, WHITE, cv2.FILLED, cv2.LINE_AA)
    return Preview(picture, result.reasons, blind_spots(result.inspection.framing))


def _pixel(picture: Rgb, place: tuple[float, float]) -> tuple[int, int]:
    return round(place[0] * picture.shape[1]), round(place[1] * len(picture))
