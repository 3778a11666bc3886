import numpy as np
import pytest

from labeling.edits import Edit, rasterise
from labeling.selecting import Selector
from tests.conftest import harbour, unavailable


def selection_iou(selector):
    view = harbour(("motorboat", 0, 18)).render()
    rows, columns = np.nonzero(view.mask == 0)
    outline = selector.select(view.rgb, (columns.mean() / 960, (rows.max() - 12) / 540))
    picked = rasterise(np.ones_like(view.mask), [Edit("polygon", 0, tuple(outline))]) == 0
    return (picked & (view.mask == 0)).sum() / (picked | (view.mask == 0)).sum()


@pytest.mark.slow
def test_select_works_when_sam_cannot_be_loaded(tmp_path):
    selector = Selector(str(tmp_path))
    selector.load()
    assert selector.error
    assert selection_iou(selector) > 0.6


@pytest.mark.slow
def test_select_with_sam():
    selector = Selector()
    selector.load()
    if selector.error:
        unavailable(f"SAM 2.1 is not to be had: {selector.error}")
    assert selector.method == "SAM 2.1"
    assert selection_iou(selector) > 0.5
