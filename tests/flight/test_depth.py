import numpy as np
import pytest

from core.rules import Rules
from flight import depth
from flight.recordings import record
from flight.runtime import load
from flight.second_opinion import depth_objects
from tests.conftest import harbour


def test_depth_scores():
    scores = depth.depth_scores(np.array([10.0, 13]), np.array([10.0, 10]))
    assert list(scores.values()) == pytest.approx([4.5**0.5, 0.15, 0.5, 1, 1], abs=1e-4)


def test_the_fast_generator_is_within_a_fifth_of_the_unet():
    seen = record(range(2000, 2006))
    pictures, truth = (
        seen.squares(np.arange(len(seen.frames))),
        depth.decode(seen.depths.astype("f")),
    )
    fast, unet = (
        depth.depth_scores(depth.decode(load(name)(pictures)[:, 0]), truth)["relative_error"]
        for name in depth.GENERATORS
    )
    assert fast < 1.2 * unet < 0.15


def test_the_second_opinion_sees_a_near_boat(checker, sea):
    assert not depth_objects(checker.inspect(sea, Rules()))
    assert depth_objects(checker.inspect(harbour(("motorboat", 0, 15)).render().rgb, Rules()))
