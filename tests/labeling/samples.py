import numpy as np
from hypothesis import strategies as st

from core.photos import encode_jpeg

MASK = np.full((48, 64), 1, np.uint8)


fractions = st.floats(0.05, 0.95)


points = st.tuples(fractions, fractions)


def photo(seed=0):
    return encode_jpeg(np.random.default_rng(seed).integers(0, 256, (48, 64, 3), np.uint8))
