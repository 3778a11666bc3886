import math

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from core import Corridor
from core.corridor.geometry import Geometry
from tests.projection import opencv_projection

cameras = st.builds(
    Corridor,
    camera_height_m=st.floats(1, 40),
    fov_deg=st.floats(20, 110),
    horizon=st.floats(0.05, 0.8),
    roll_deg=st.floats(-10, 10),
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
