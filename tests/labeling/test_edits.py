import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from data.formats.masks import resize_mask
from labeling.edits import Edit, rasterise
from tests.labeling.samples import MASK, edits, fractions, points


@given(st.integers(600, 2048), fractions)
def test_a_one_pixel_mast_survives_shrinking(width, x):
    mask = np.ones((width * 3 // 4, width), np.uint8)
    mask[:, int(x * width)] = 0
    assert (resize_mask(mask, (512, 384)) == 0).any(axis=1).all()


@given(st.lists(edits, max_size=5))
def test_rasterising_gives_only_class_values_and_leaves_its_base(steps):
    base = MASK.copy()
    assert set(np.unique(rasterise(base, steps))) <= {0, 1, 2, 4}
    assert np.array_equal(base, MASK)


@given(points, st.floats(0.03, 0.09), st.sampled_from([200, 900]))
def test_a_dab_is_a_disc_where_it_was_put_at_any_resolution(point, width, side):
    rows, columns = np.nonzero(
        rasterise(np.ones((side, side), "B"), [Edit("brush", 0, (point,), width)]) == 0
    )
    assert ((columns.mean() + 0.5) / side, (rows.mean() + 0.5) / side) == pytest.approx(
        point, abs=1 / side
    )
    assert np.ptp(columns) == pytest.approx(width * side, abs=2.5)
