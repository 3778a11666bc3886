from dataclasses import replace

import pytest

from core import Corridor, Window
from core.corridor.coverage import coverage, largest_passed_m, mounting_warning, smallest_seen_m
from core.corridor.geometry import Geometry
from core.rules import Polygon
from core.vision.findings import covered_by

CORRIDOR = Corridor(camera_height_m=5, fov_deg=62, horizon=0.341)
GEOMETRY = Geometry(CORRIDOR, 9 / 16)


@pytest.mark.parametrize(
    "zone", [Window(0, 0, 1, 0.72), Polygon(((0, 0), (1, 0), (1, 0.72), (0, 0.72)))]
)
def test_what_a_zone_hides_is_counted_in_metres(zone):
    seen = coverage(GEOMETRY, covered_by([zone], (540, 960)))
    assert (seen.in_view_from_m, seen.hidden_m) == (11, [(19, 75)])


def test_sizes_at_the_far_end():
    assert smallest_seen_m(GEOMETRY) == pytest.approx(0.45, abs=0.01)
    assert largest_passed_m(GEOMETRY, 5000) == pytest.approx(6.6, abs=0.1)


def test_a_low_camera_gets_a_warning():
    assert mounting_warning(GEOMETRY) is None
    assert "too low" in mounting_warning(Geometry(replace(CORRIDOR, camera_height_m=1.2), 9 / 16))
