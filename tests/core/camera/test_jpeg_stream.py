import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from core.camera.jpeg_stream import pictures_in
from core.photos import encode_jpeg

PLAIN = encode_jpeg(np.random.default_rng(0).integers(0, 256, (16, 16, 3), np.uint8))
WITH_THUMBNAIL = PLAIN[:2] + b"\xff\xe1" + (len(PLAIN) + 2).to_bytes(2) + PLAIN + PLAIN[2:]
between = st.sampled_from([b"", b"\r\n--edge\r\n\r\n", b"--x\r\nContent-Type: image/jpg\r\n\r\n"])


@given(st.lists(st.tuples(between, st.sampled_from([PLAIN, WITH_THUMBNAIL]))), st.integers(1, 3000))
def test_pictures_are_found_however_the_stream_is_framed_and_cut(parts, size):
    stream = b"".join(head + jpeg for head, jpeg in parts)
    chunks = (stream[start : start + size] for start in range(0, len(stream), size))
    assert [jpeg for jpeg, _ in pictures_in(chunks)] == [jpeg for _, jpeg in parts]


def test_the_cameras_clock_is_read_where_it_is_given():
    ((_, timing),) = pictures_in([b"X-Timestamp: 1700.250000\r\n\r\n" + PLAIN])
    assert timing.clock_s == 1700.25
