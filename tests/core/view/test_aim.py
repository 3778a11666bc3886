from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.live.over_time import Watch
from core.photos import read_photo
from core.view.aim import Aim
from data.simulator.render import Renderer
from data.simulator.scene import random_scene
from tests.conftest import harbour


@pytest.mark.parametrize(
    ("move", "is_knocked"),
    [
        (lambda rgb: rgb, False),
        (lambda rgb: np.vstack([rgb[30:], rgb[-30:]]), True),
        (lambda rgb: np.roll(rgb, 90, axis=1), True),
    ],
    ids=["still", "tilted", "panned"],
)
def test_a_knocked_camera_is_noticed_and_a_passing_boat_is_not(checker, move, is_knocked):
    coast = Renderer(random_scene(3, vessels=0), width_px=960)
    aim = Aim.of(checker.check(coast.render().rgb).evidence)
    coast.scene = replace(coast.scene, vessels=harbour(("sailboat", 0, 50)).scene.vessels)
    later = coast.render(5).rgb
    reasons = Watch(aim).step(checker.check(move(later)), 0).observation.reasons
    assert ("camera_moved" in reasons) == is_knocked


def test_weather_is_no_knock_on_a_real_camera(checker, shared):
    """One day's frames, as a fog bank comes and goes."""
    paths = sorted((shared / "test/headland").rglob("2019-08-18*.jpg"))[::8]
    frames = [read_photo(path, side_px=960) for path in paths]

    def aims(x, y):
        return [Aim.of(checker.check(rgb[y : y + 490, x : x + 860]).evidence) for rgb in frames]

    before = aims(0, 50)
    still, panned, tilted = (
        np.mean([a.differs_from(b) for b in now for a in before])
        for now in (before, aims(80, 50), aims(0, 0))
    )
    assert still < 0.05
    assert min(panned, tilted) > 0.7


def test_the_cameras_own_housing_does_not_excuse_a_large_tilt():
    housing = (0.75,) * 12 + (1.0,) * 48
    before, now = (Aim(0.5, (row,) * 60, (row,) * 60, housing) for row in (0.4, 0.52))
    assert before.differs_from(now)


@given(st.lists(st.floats(0, 1), min_size=180, max_size=180))
def test_no_aim_differs_from_itself(values):
    aim = Aim(0.5, tuple(values[:60]), tuple(values[60:120]), tuple(values[120:]))
    assert not aim.differs_from(aim)
