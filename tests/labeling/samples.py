import numpy as np
from hypothesis import strategies as st

from core.photos import encode_jpeg
from labeling.edits import Edit

MASK = np.full((48, 64), 1, np.uint8)
MASK[:16], MASK[20:30, 10:20], MASK[40:, :8] = 2, 0, 4


fractions = st.floats(0.05, 0.95)


points = st.tuples(fractions, fractions)


def photo(seed=0):
    return encode_jpeg(np.random.default_rng(seed).integers(0, 256, (48, 64, 3), np.uint8))


values = st.sampled_from([0, 1, 2, 4])
edits = st.one_of(
    st.builds(
        Edit,
        st.just("brush"),
        values,
        st.lists(points, min_size=1, max_size=4).map(tuple),
        st.floats(0, 0.2),
    ),
    st.builds(Edit, st.just("polygon"), values, st.tuples(points, points, points)),
    st.builds(Edit, st.just("horizon"), values, st.just(((0.1, 0.3), (0.9, 0.4)))),
    st.builds(Edit, st.sampled_from(["fill", "clear"]), values),
)
