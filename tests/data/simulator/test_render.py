import math

import cv2
import numpy as np
import pytest

from core import Corridor
from tests.conftest import harbour

CORRIDOR = Corridor(camera_height_m=3, fov_deg=62, horizon=0.42)


def opencv_projection(corridor, x_m, y_m, size_wh=(1600, 900)):
    """The same camera, built from OpenCV's model: intrinsics, a pitch and a roll."""
    width, height = size_wh
    focal = width / 2 / math.tan(math.radians(corridor.fov_deg) / 2)
    roll = math.radians(corridor.roll_deg)
    pitch = math.atan2((0.5 - corridor.horizon) * height * math.cos(roll), focal)
    rotation = cv2.Rodrigues(np.array([0, 0, roll]))[0] @ cv2.Rodrigues(np.array([pitch, 0, 0]))[0]
    intrinsics = np.array([[focal, 0, width / 2], [0, focal, height / 2], [0, 0, 1]])
    point = np.array([[x_m, corridor.camera_height_m, y_m]], float)
    return (
        cv2.projectPoints(point, cv2.Rodrigues(rotation)[0], np.zeros(3), intrinsics, None)[
            0
        ].ravel()
        / size_wh
    )


def test_the_simulator_is_seeded_and_its_depth_is_true():
    one, other = (harbour(("buoy", 0, 30)).render(3) for _ in range(2))
    assert np.array_equal(one.rgb, other.rgb)
    assert np.unique(one.depth_m[one.mask == 0]) == [30]
    x, y = opencv_projection(CORRIDOR, 4, 15) * (960, 540)
    assert one.depth_m[int(y), int(x)] == pytest.approx(math.hypot(4, 15), rel=0.01)
