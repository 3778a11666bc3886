import numpy as np
import pytest

from data.simulator.render import View
from flight.harbour import FLIGHT_M, Harbour, fly, scripted_turn
from flight.pilots import SectionPilot, pilot_makers


@pytest.mark.parametrize(("wall", "sign"), [(np.s_[:0], 0), (np.s_[:90], 1), (np.s_[70:], -1)])
def test_sections_steer_away_from_a_wall(wall, sign):
    depth_m = np.full((120, 160), 100.0)
    depth_m[:, wall] = 8
    assert np.sign(SectionPilot(lambda view: view.depth_m)(View(None, None, depth_m))) == sign


def test_the_scripted_expert_gets_through():
    for seed in range(10):
        flight = Harbour(seed)
        while flight.flown_m < FLIGHT_M:
            assert not flight.step(scripted_turn(flight))


@pytest.mark.slow
def test_a_camera_pilot_collides_far_less_than_flying_straight():
    makers = pilot_makers()
    straight, camera = (
        sum(fly(seed, makers[name]()).collided for seed in range(3000, 3012))
        for name in ("straight", "sections, depth-fast")
    )
    assert camera <= straight / 5
    assert straight >= 6
