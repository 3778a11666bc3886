"""The pictures in an MJPEG stream, and whether each may have queued on its way.

Cheap cameras get the multipart framing wrong in many ways, and FFmpeg's reader of bare JPEGs holds
each one back until the next begins. So pictures are found by JPEG's own markers.
"""

import re
from collections.abc import Iterable, Iterator

from core.camera import faults
from core.camera.shot import Timing
from core.clock import now_s
from core.errors import InputError

JPEG_START = b"\xff\xd8\xff"
_START_OF_SCAN = 0xDA
_END_OR_NEXT = re.compile(rb"\xff[\xd8\xd9]")
_CLOCK = re.compile(rb"(?i)x-timestamp: *(\d+\.\d+)")
MAX_PICTURE_BYTES = 30_000_000
# The link was idle if the wait for a picture was this long, and longer than any wait inside it.
LEAST_IDLE_S, OVER_OTHER_WAITS = 0.002, 1.5
LONGEST_HEADER_BYTES = 300


def pictures_in(chunks: Iterable[bytes]) -> Iterator[tuple[bytes, Timing]]:
    """MJPEG has no timestamps. But a picture that finds the link idle has waited behind no other,
    and one that follows the last without a pause may have waited since the link was last idle."""
    pending, source = bytearray(), iter(chunks)
    idle_at_s = began_s = now_s()
    wait_before_s = longest_wait_inside_s = 0.0
    while True:
        asked_s = now_s()
        if (chunk := next(source, None)) is None:
            return
        arrived_s = now_s()
        if JPEG_START[:2] in pending[: LONGEST_HEADER_BYTES + 2]:
            longest_wait_inside_s = max(longest_wait_inside_s, arrived_s - asked_s)
        else:
            wait_before_s, began_s = wait_before_s + arrived_s - asked_s, arrived_s
        pending += chunk
        while span := _first_picture(pending):
            if wait_before_s > max(LEAST_IDLE_S, OVER_OTHER_WAITS * longest_wait_inside_s):
                idle_at_s = began_s
            clock = _CLOCK.search(pending[: span.start])
            timing = Timing(
                backlog_s=arrived_s - idle_at_s, clock_s=float(clock[1]) if clock else None
            )
            yield bytes(pending[span]), timing
            del pending[: span.stop]
            wait_before_s = longest_wait_inside_s = 0.0
        if len(pending) > MAX_PICTURE_BYTES:
            raise InputError(faults.NOT_VIDEO)


def _first_picture(data: bytearray) -> slice | None:
    """A picture that is cut off ends where the next begins, and fails to decode."""
    if (start := data.find(JPEG_START)) < 0:
        return None
    # Headers are passed over by their lengths, since one may hold a whole thumbnail.
    at = start + 2
    while at + 4 <= len(data) and data[at] == 0xFF and data[at + 1] != _START_OF_SCAN:
        at += 2 + int.from_bytes(data[at + 2 : at + 4])
    if at + 4 > len(data) or not (marker := _END_OR_NEXT.search(data, at)):
        return None
    return slice(start, marker.end() if marker[0] == b"\xff\xd9" else marker.start())
