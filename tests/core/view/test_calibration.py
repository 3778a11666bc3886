from dataclasses import replace

import pytest

from core import Corridor
from core.corridor.geometry import Geometry
from core.view import calibration
from data.simulator.render import DEFAULT_CAMERA, Renderer
from data.simulator.scene import Scene

CORRIDOR = Corridor(camera_height_m=3, fov_deg=62, horizon=0.42)


def test_the_horizon_is_proposed(checker):
    camera = replace(DEFAULT_CAMERA, horizon=0.33, roll_deg=2)
    rgb = Renderer(Scene(1, far_land=False), camera).render().rgb
    horizon, roll_deg = calibration.propose_horizon(checker.check(rgb).evidence)
    assert (horizon, roll_deg) == (pytest.approx(0.33, abs=0.005), pytest.approx(2, abs=0.3))


def test_a_low_camera_gets_a_warning():
    assert calibration.mounting_warning(Geometry(CORRIDOR, 9 / 16)) is None
    assert "too low" in calibration.mounting_warning(
        Geometry(replace(CORRIDOR, camera_height_m=1.2), 9 / 16)
    )
    assert calibration.smallest_object_m(Geometry(CORRIDOR, 9 / 16), 1920) == pytest.approx(
        0.9, abs=0.01
    )
