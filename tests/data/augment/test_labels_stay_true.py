"""Made-up pictures must stay true to their labels."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from data.augment import crops, spoiling, water
from data.augment.ground import add_foreshore, add_near_hull
from data.augment.pasting import paste_pole
from data.augment.props import Props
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
    assert np.array_equal(rgb, labelled[0]) == np.array_equal(target, labelled[1])


def test_most_poles_show_and_stand_upright(labelled):
    heights = []
    for seed in range(30):
        rgb, target = (part.copy() for part in labelled)
        paste_pole(rgb, target, np.random.default_rng(seed))
        rows, columns = np.nonzero((target != labelled[1]) & (rgb != labelled[0]).any(axis=2))
        if len(rows) and np.ptp(rows) > 2 * np.ptp(columns):
            heights.append(np.ptp(rows))
    assert len(heights) >= 15
    assert max(heights) > 50


@pytest.mark.parametrize("add", [add_foreshore, add_near_hull])
def test_large_things_are_never_left_labelled_as_water(labelled, add):
    covered = 0
    for seed in range(20):
        rgb, target = (part.copy() for part in labelled)
        add(rgb, target, np.random.default_rng(seed), Props())
        changed = np.abs(rgb.astype(int) - labelled[0]).max(axis=2) > 20
        assert (target[changed] & IS_OBSTACLE).all()
        covered += changed.mean() > 0.05
    assert covered >= 12


@given(rngs)
def test_foam_changes_water_and_nothing_else(labelled, rng):
    rgb, target = labelled
    foamy = water.add_foam(rgb, target, rng, Props(foam=[np.full((8, 40), 255, np.uint8)]))
    assert set(target[(foamy != rgb).any(axis=2)]) <= {IS_WATER}


@pytest.mark.parametrize("spoiler", [spoiling.fog, spoiling.defocus, spoiling.broken_decode])
def test_a_boat_is_gone_where_a_spoilt_frame_is_labelled_as_hiding(spoiler):
    sea = np.full((136, 960, 3), 160, np.uint8)
    dotted = sea.copy()
    dotted[2::24, 2::24] = dotted[3::24, 2::24] = dotted[2::24, 3::24] = dotted[3::24, 3::24] = 60
    for seed in range(10):
        spoilt, labels = spoiler(dotted, np.random.default_rng(seed))
        left = np.abs(np.diff(spoilt[..., 1].astype(int), axis=0, append=0))[:-1]
        is_hiding = ~np.isin(labels[:-1], (spoiling.CLEAR, spoiling.EITHER))
        assert is_hiding.any()
        assert left[is_hiding].max() <= 14


@given(rngs)
def test_a_still_grey_day_leaves_the_cached_photo_alone(labelled, rng):
    rgb, target = (part.copy() for part in labelled)
    crop, _ = water.still_grey_day(rgb, target, rng)
    assert crop.shape[1::-1] == crops.CROP_WH
    assert np.array_equal(rgb, labelled[0])
