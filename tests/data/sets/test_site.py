import numpy as np

from core.classes import UNKNOWN, WATER
from core.photos import encode_png
from data.formats.pairs import Pair
from data.sets.corpus import source_of
from data.sets.site import SITE_CROPS, SiteBatches
from data.sets.targets import IS_WATER


def test_only_answered_pixels_are_vouched_for_and_crops_dwell_on_them(checker, frames, tmp_path):
    mask = np.full((540, 960), UNKNOWN, np.uint8)
    mask[480:504, 100:124] = WATER
    pair = Pair(frames[0].photo, tmp_path / "mask.png")
    pair.mask.write_bytes(encode_png(mask))
    batches = SiteBatches([source_of("site", [pair], 1)], source_of("other", frames, 1), checker)
    drawn = [batches.draw(np.random.default_rng(seed)) for seed in range(4)]
    for _, targets, _, is_vouched in drawn:
        assert (targets[is_vouched] == IS_WATER).all()
        assert is_vouched.sum(axis=(1, 2)).max() < 2 * 24 * 24
        assert not is_vouched[SITE_CROPS:].any()
    assert np.mean([batch[3][:SITE_CROPS].any(axis=(1, 2)) for batch in drawn]) > 0.4
