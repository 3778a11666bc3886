from dataclasses import replace

import pytest

from core.view.horizon import find_horizon
from data.simulator.render import DEFAULT_CAMERA, Renderer
from data.simulator.scene import Scene


def horizon_in(checker, **camera):
    renderer = Renderer(Scene(1, far_land=False), replace(DEFAULT_CAMERA, **camera), width_px=960)
    evidence = checker.check(renderer.render().rgb).evidence
    return find_horizon(evidence.grey, evidence.cell_classes)


@pytest.mark.parametrize(("level", "roll_deg"), [(0.33, 2), (0.5, -4), (0.2, 0)])
def test_the_horizon_is_found_to_a_pixel_or_two(checker, level, roll_deg):
    found = horizon_in(checker, horizon=level, roll_deg=roll_deg)
    assert found.level == pytest.approx(level, abs=0.003)
    assert found.roll_deg == pytest.approx(roll_deg, abs=0.2)


def test_water_alone_has_no_horizon(checker):
    assert horizon_in(checker, horizon=-0.2) is None
