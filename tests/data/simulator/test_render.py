import math

import numpy as np
import pytest

from core import Corridor
from tests.conftest import harbour
from tests.projection import opencv_projection

CORRIDOR = Corridor(camera_height_m=3, fov_deg=62, horizon=0.42)


def test_the_simulator_is_seeded_and_its_depth_is_true():
    one, other = (harbour(("buoy", 0, 30)).render(3) for _ in range(2))
    assert np.array_equal(one.rgb, other.rgb)
    assert np.unique(one.depth_m[one.mask == 0]) == [30]
    x, y = opencv_projection(CORRIDOR, 4, 15) * (960, 540)
    assert one.depth_m[int(y), int(x)] == pytest.approx(math.hypot(4, 15), rel=0.01)
