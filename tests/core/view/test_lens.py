from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import Corridor, InputError
from core.corridor.geometry import Geometry
from core.view.lens import KnownPoint, solve

GUESS = Corridor(camera_height_m=5, fov_deg=62, horizon=0.42)


def tapped(corridor, *places_m):
    camera = Geometry(corridor, 9 / 16).camera
    return [KnownPoint(*camera.project((x, y, 0)), (x * x + y * y) ** 0.5) for x, y in places_m]


@settings(max_examples=15)
@given(st.floats(30, 110), st.floats(0.1, 0.6))
def test_two_landmarks_give_the_lens_and_the_horizon(fov_deg, horizon):
    true = replace(GUESS, fov_deg=fov_deg, horizon=horizon)
    solved = solve(GUESS, 9 / 16, tapped(true, (-3, 30), (12, 140))).corridor
    assert solved.fov_deg == pytest.approx(fov_deg, abs=0.5)
    assert solved.horizon == pytest.approx(horizon, abs=0.002)


def test_a_wrong_distance_shows_in_the_error_that_is_left():
    right = tapped(GUESS, (-3, 30), (5, 60), (12, 140))
    wrong = [right[0], replace(right[1], distance_m=85), right[2]]
    assert solve(GUESS, 9 / 16, right).error_m < 3
    assert solve(GUESS, 9 / 16, wrong).error_m > 10


def test_landmarks_at_one_distance_are_refused():
    with pytest.raises(InputError, match="farther away"):
        solve(GUESS, 9 / 16, tapped(GUESS, (-9, 50), (9, 52)))
