from pathlib import Path

import pytest

from data.formats.pairs import pair_files


@pytest.mark.parametrize(
    "mask_of",
    [
        {"10.jpg": "10.png", "10m.jpg": "10m.png"},
        {"10.jpg": "10m.png", "10m.jpg": "10mm.png"},
        {"10.png": "10m.png", "11.jpg": "11m.png"},
        {"images/10.png": "masks/10.png", "images/10m.png": "masks/10m.png"},
        {"images/10.png": "masks/10m.png", "images/10m.png": "masks/10mm.png"},
    ],
)
def test_a_name_that_ends_in_m_does_not_give_its_mask_to_another_photo(mask_of):
    pairs = pair_files(map(Path, [*mask_of, *mask_of.values()]))
    assert {pair.photo.as_posix(): pair.mask.as_posix() for pair in pairs} == mask_of
