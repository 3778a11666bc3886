"""The manual's picture of a corridor: as the camera sees it, and from the side."""

import math

import cv2
import numpy as np

from core.classes import Rgb
from core.corridor.geometry import Geometry
from core.drawing import BLACK, WHITE, Colour, draw_line, draw_range_rings, write
from core.rules import Corridor
from data.simulator.render import Renderer
from data.simulator.scene import Scene, Vessel
from data.simulator.shapes import MAKERS
from flight.rehearsal import OWN_CORRIDOR

BOAT_M = 42
SIDE_WH = (960, 330)
ORIGIN_XY = (110, 280)  # The foot of the tower.
PX_A_METRE = 10
SEA: Colour = (24, 78, 112)
AIR: Colour = (34, 70, 58)
YELLOW: Colour = (255, 214, 0)


def corridor_diagram() -> Rgb:
    boat = Vessel(MAKERS["sailboat"](np.random.default_rng(0)), 3, BOAT_M)
    seen = Renderer(Scene(0, vessels=[boat], far_land=False), width_px=SIDE_WH[0]).render().rgb
    geometry = Geometry(OWN_CORRIDOR, len(seen) / seen.shape[1])
    draw_line(seen, geometry.outline(), width=3)
    draw_range_rings(seen, geometry)
    write(seen, "horizon", (860, round(OWN_CORRIDOR.horizon * len(seen)) - 4), ground=YELLOW)
    write(seen, f"the corridor, {OWN_CORRIDOR.width_m:g} m wide", (390, 420))
    return np.vstack([seen, _from_the_side(OWN_CORRIDOR, geometry)])


def _at(along_m: float, up_m: float) -> tuple[int, int]:
    return round(ORIGIN_XY[0] + along_m * PX_A_METRE), round(ORIGIN_XY[1] - up_m * PX_A_METRE)


def _from_the_side(corridor: Corridor, geometry: Geometry) -> Rgb:
    picture = np.full((*SIDE_WH[::-1], 3), BLACK, np.uint8)
    picture[ORIGIN_XY[1] :] = SEA
    length_m, height_m = corridor.length_m, corridor.camera_height_m
    near_top_m, far_top_m = geometry.ceiling_m(np.array([0, length_m])).tolist()
    outline = [_at(0, 0), _at(0, near_top_m), _at(length_m, far_top_m), _at(length_m, 0)]
    cv2.fillPoly(picture, [np.array(outline)], AIR, cv2.LINE_AA)

    camera = _at(0, height_m)
    climbed_m = height_m + length_m * math.tan(math.radians(corridor.climb_deg))
    cv2.arrowedLine(picture, camera, _at(length_m, climbed_m), WHITE, 2, cv2.LINE_AA, 0, 0.02)
    cv2.line(picture, _at(0, 0), camera, WHITE, 5)
    cv2.circle(picture, camera, 7, YELLOW, cv2.FILLED, cv2.LINE_AA)

    hull = [_at(BOAT_M + along, up) for along, up in ((0, 0), (-0.5, 1), (7, 1), (6, 0))]
    sail = [_at(BOAT_M + along, up) for along, up in ((3, 1), (3, 9), (6.5, 1.6))]
    for part in (hull, sail):
        cv2.fillPoly(picture, [np.array(part)], WHITE, cv2.LINE_AA)
    cv2.line(picture, camera, _at(BOAT_M, 0), YELLOW, 1, cv2.LINE_AA)

    labels = {
        "camera": _at(-9.5, height_m - 1),
        f"climb, {corridor.climb_deg:g} degrees": _at(55, 9.5),
        f"clearance, {corridor.clearance_m:g} m": _at(55, 15.5),
        "the waterline gives the range": _at(28, -3.2),
        f"length, {length_m:g} m": _at(length_m - 6, -3.2),
    }
    for text, place in labels.items():
        write(picture, text, place)
    return picture
