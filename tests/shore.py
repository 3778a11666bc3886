"""A made-up site: the simulator's sea behind a rocky foreshore, through a camera that can move."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np

from core import Corridor
from core.site.settings import Settings
from core.surveying import look_at, survey_of, view_of
from data.simulator.render import DEFAULT_CAMERA, Renderer
from data.simulator.scene import Scene, Vessel
from data.simulator.shapes import MAKERS

CORRIDOR = Corridor(camera_height_m=5, fov_deg=62, horizon=0.35)
PX_A_DEGREE = 13.9
BORDER_PX = 160  # The world reaches this far past each side of the frame.
WORLD_WH = (960 + 2 * BORDER_PX, 720)


@cache
def _sea():
    fov_deg = np.degrees(2 * np.arctan(np.tan(np.radians(31)) * WORLD_WH[0] / 960))
    camera = replace(DEFAULT_CAMERA, height_m=5, fov_deg=fov_deg, horizon=(0.35 * 540 + 90) / 720)
    return Renderer(Scene(0, far_land=False), camera, width_px=WORLD_WH[0])


@cache
def _rocks():
    rng, layer = np.random.default_rng(0), np.zeros((*WORLD_WH[::-1], 4), np.uint8)
    layer[600:] = (70, 80, 50, 255)
    for _ in range(900):
        middle = rng.uniform((0, 575), WORLD_WH)
        corners = cv2.convexHull((middle + rng.normal(0, 9, (6, 2))).astype(np.int32))
        cv2.fillPoly(layer, [corners], (*(rng.uniform(0.4, 1.4) * np.array([130, 120, 95])), 255))
    return layer


def frame(*things, time_s=0.0, pan_px=0, tilt_px=0, roll_deg=0, zoom=1, housing=False, paint=None):
    """`things` are as for `harbour`. `paint` draws on the world before the rocks are put in."""
    sea = _sea()
    vessels = [Vessel(MAKERS[kind](np.random.default_rng(1)), *place) for kind, *place in things]
    sea.scene = replace(sea.scene, vessels=vessels)
    world = sea.render(time_s).rgb
    if paint:
        paint(world[90:, BORDER_PX:])
    world = np.where(_rocks()[..., 3:] > 0, _rocks()[..., :3], world)
    aim = cv2.getRotationMatrix2D((WORLD_WH[0] / 2, WORLD_WH[1] / 2), roll_deg, zoom)
    aim[:, 2] -= (BORDER_PX + pan_px, 90 + tilt_px)
    rgb = cv2.warpAffine(world, aim, (960, 540), borderMode=cv2.BORDER_WRAP)
    if housing:
        cv2.fillPoly(
            rgb, [np.array([(0, 380), (90, 430), (110, 400), (170, 540), (0, 540)])], (14, 14, 14)
        )
        cv2.putText(rgb, "2026-05-01 07:12:44 TOWER 1", (520, 30), 0, 0.7, (255, 255, 255), 2)
    return rgb


def surveyed(checker, *things, **options):
    frames = [(f"frame {n}", frame(*things, time_s=2.0 * n, **options)) for n in range(5)]
    seen = look_at(checker, frames)
    return Settings(corridor=CORRIDOR, survey=survey_of(seen, view_of(seen), CORRIDOR))


def check(checker, settings, rgb):
    return checker.check_by(rgb, settings, settings.survey)
