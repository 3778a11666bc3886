"""Keeps the simulator's height and field of view from outlasting the simulator."""

import cv2
import numpy as np

from core.classes import Rgb
from core.errors import InputError
from core.photos import resize
from core.site.settings import Settings
from data.simulator.camera import welcome_camera
from data.simulator.render import DEFAULT_CAMERA

THUMBNAIL_WH = (32, 18)
ALIKE = 3  # Grey levels, in most of a thumbnail. Boats and waves change the rest.


def require_own_lens(settings: Settings, picture: Rgb) -> None:
    """`picture` is of a new survey. The simulator's lens would give it wrong ranges."""
    corridor, survey = settings.corridor, settings.survey
    if corridor is None or survey is None:
        return
    lens = corridor.camera_height_m, corridor.fov_deg
    if lens != (DEFAULT_CAMERA.height_m, DEFAULT_CAMERA.fov_deg):
        return
    harbour = welcome_camera().render().rgb
    if _is_alike(survey.view.picture, harbour) and not _is_alike(picture, harbour):
        raise InputError(
            "the corridor's height and field of view are the simulator's. Give this camera's with "
            "--camera-height and --fov, or turn the corridor off in Set up and survey again."
        )


def _is_alike(one: Rgb, other: Rgb) -> bool:
    difference = cv2.absdiff(resize(one, THUMBNAIL_WH), resize(other, THUMBNAIL_WH))
    return bool(np.median(difference) < ALIKE)
