from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from data.sets.splits import HELD_OUT, TRAINING, Member, assign_sides

members = st.builds(
    Member,
    signature=st.integers(0, 12).map(lambda level: bytes([level * 20] * 12)),
    taken=st.none() | st.integers(0, 30).map(lambda n: n * 40.0),
)


@given(st.lists(members, min_size=1, max_size=25), st.lists(members, max_size=10))
def test_twins_never_straddle_the_split_and_photos_keep_their_side(first, later):
    sides = assign_sides(first)
    for one, side in zip(first, sides, strict=True):
        for other, other_side in zip(first, sides, strict=True):
            is_burst = None not in (one.taken, other.taken) and abs(one.taken - other.taken) < 60
            if is_burst or one.signature == other.signature:
                assert side == other_side
    assert set(sides) <= {TRAINING, HELD_OUT}
    grown = assign_sides([*(replace(m, side=s) for m, s in zip(first, sides, strict=True)), *later])
    assert grown[: len(first)] == sides
