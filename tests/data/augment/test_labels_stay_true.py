"""Made-up pictures must stay true to their labels."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from data.augment import crops, water
from data.augment.pasting import paste_pole
from data.augment.reflections import add_reflections
from data.sets.targets import IS_OBSTACLE, IS_WATER, target_of
from tests.conftest import harbour

rngs = st.integers(0, 10**6).map(np.random.default_rng)


@pytest.fixture(scope="module")
def labelled():
    view = harbour(("motorboat", 0, 20), width_px=320).render()
    return view.rgb, target_of(view.mask)


@given(rngs)
def test_reflections_change_water_and_nothing_else(labelled, rng):
    rgb, target = labelled
    changed = (add_reflections(rgb, target, rng) != rgb).any(axis=2)
    assert set(target[changed]) == {IS_WATER}


@given(rngs)
def test_a_pole_is_labelled_wherever_it_shows(labelled, rng):
    rgb, target = (part.copy() for part in labelled)
    paste_pole(rgb, target, rng)
    shows = np.abs(rgb.astype(int) - labelled[0]).max(axis=2) > 100
    assert set(target[shows]) <= {IS_OBSTACLE}
    assert np.array_equal(rgb, labelled[0]) <= np.array_equal(target, labelled[1])


@given(rngs)
def test_a_still_grey_day_leaves_the_cached_photo_alone(labelled, rng):
    rgb, target = (part.copy() for part in labelled)
    crop, _ = water.still_grey_day(rgb, target, rng)
    assert crop.shape[1::-1] == crops.CROP_WH
    assert np.array_equal(rgb, labelled[0])
