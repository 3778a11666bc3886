import numpy as np
import pytest

from core.classes import OBSTACLE, UNKNOWN, WATER
from models.evaluation.gate import MIN_KEPT
from models.evaluation.sure import Sure, share_kept


def scene(buoys, *, others=WATER):
    """A wide shore, and the first few of ten buoys."""
    mask = np.full((135, 240), WATER, np.uint8)
    mask[:40] = OBSTACLE
    for number in range(10):
        mask[80:84, 20 * number : 20 * number + 4] = OBSTACLE if number < buoys else others
    return mask


SURE = [Sure.of(np.where(scene(10) == OBSTACLE, 8.0, -8.0), scene(10))]


@pytest.mark.parametrize(("buoys", "passes"), [(10, True), (7, True), (6, False), (5, False)])
def test_seven_in_ten_objects_must_stay_however_large_the_shore(buoys, passes):
    assert (share_kept(SURE, [scene(buoys)]) >= MIN_KEPT) == passes


def test_what_a_partial_label_leaves_unknown_is_not_lost():
    assert share_kept(SURE, [scene(0, others=UNKNOWN)]) == 1
