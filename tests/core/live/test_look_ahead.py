import numpy as np
import pytest

from core import Corridor
from core.live.over_time import Watch
from core.rules import Rules
from tests.conftest import harbour

CORRIDOR = Corridor(camera_height_m=3, fov_deg=62, horizon=0.42)


def follow(checker, *thing):
    renderer, watch = harbour(thing), Watch()
    for time_s in np.arange(0, 2.1, 0.25):
        step = watch.step(
            checker.inspect(renderer.render(time_s).rgb, Rules(corridor=CORRIDOR)), time_s
        )
    return step


def test_a_crossing_boat_is_announced_with_its_side_and_time(checker):
    step = follow(checker, "kayak", -24, 50, 2.0)
    (arrival,) = step.forecast.arrivals
    assert step.result.reasons == ["approaching"]
    assert str(arrival).startswith("boat from the left, in about")
    assert arrival.in_s == pytest.approx(5, abs=1.5)
    assert step.forecast.clear_in_s == pytest.approx(15, abs=3)


@pytest.mark.parametrize(
    "thing", [("kayak", -16, 50, -2.0), ("kayak", -16, 50, 0.0), ("motorboat", -40, 160, 5.0)]
)
def test_boats_that_leave_lie_still_or_pass_beyond_do_not_hold(checker, thing):
    assert follow(checker, *thing).result.reasons == []


def test_a_boat_is_announced_while_it_overlaps_one_that_is_leaving(checker):
    renderer, watch = harbour(("sailboat", 22, 60, -2.5), ("sailboat", 25, 64, 2.5)), Watch()
    for time_s in np.arange(0, 1.3, 0.2):
        seen = checker.inspect(renderer.render(time_s).rgb, Rules(corridor=CORRIDOR))
        forecast = watch.step(seen, time_s).forecast
    assert [arrival.side for arrival in forecast.arrivals] == ["the right"]
