import math

import cv2
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from core import Corridor
from core.corridor.geometry import Geometry

cameras = st.builds(
    Corridor,
    camera_height_m=st.floats(1, 40),
    fov_deg=st.floats(20, 110),
    horizon=st.floats(0.05, 0.8),
    roll_deg=st.floats(-10, 10),
)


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


@given(cameras, st.floats(-40, 40), st.floats(10, 500))
def test_range_and_bearing_agree_with_opencvs_pinhole(corridor, x_m, y_m):
    at = opencv_projection(corridor, x_m, y_m)
    assume(((at > 0) & (at < 1)).all())
    geometry = Geometry(corridor, 9 / 16)
    bearing, dip = geometry.angles(*at)
    least, likely, most = geometry.ranges_m(dip)
    assert likely == pytest.approx(math.hypot(x_m, y_m), rel=1e-5)
    assert bearing == pytest.approx(math.atan2(x_m, y_m), abs=1e-6)
    assert least < likely < most
    assert geometry.camera.project((x_m, y_m, 0)) == pytest.approx(at, abs=1e-6)


@given(cameras)
def test_the_horizon_is_where_the_far_sea_ends(corridor):
    x, y = opencv_projection(corridor, 1e7, 1e8)
    assert Geometry(corridor, 9 / 16).camera.horizon_at(x) == pytest.approx(y, abs=1e-4)
