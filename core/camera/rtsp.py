"""RTSP cameras, and other streams that FFmpeg decodes."""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial

import av
from av.container import InputContainer

from core.camera import faults
from core.camera.certificates import require_reachable
from core.camera.shot import Shot, Timing
from core.camera.video import upright
from core.clock import now_s
from core.errors import InputError

# A stalled stream is kept this long, since only its own timestamps can show how late it then is.
STALL_LIMIT_S = 12
_OPTIONS = {
    "rtsp_flags": "prefer_tcp",  # And UDP if the camera has nothing else.
    "allowed_media_types": "video",
    "timeout": f"{STALL_LIMIT_S * 10**6}",
    "buffer_size": f"{4 * 2**20}",  # Over UDP, room for a key frame's burst.
    "max_delay": "200000",
}
# Start on the first packet, and keep it: it may be the only key frame for many seconds.
QUICK_START = {"probesize": "32", "analyzeduration": "1", "fpsprobesize": "0"}
RECENT_PACKETS = 30
_STATUSES: dict[type[av.FFmpegError], int] = {
    av.error.HTTPUnauthorizedError: 401,
    av.error.HTTPForbiddenError: 403,
    av.error.HTTPNotFoundError: 404,
    av.error.HTTPBadRequestError: 404,  # As some servers answer a path that they do not have.
}


def read_rtsp(address: str, certificate: str | None) -> Iterator[Shot]:
    try:
        if address.startswith("rtsps"):
            require_reachable(address, certificate)
        # An accepted certificate has just been checked, and FFmpeg would insist on its name too.
        options = _OPTIONS | QUICK_START | {"tls_verify": "0" if certificate else "1"}
        started_s = now_s()
        container = av.open(address, format="rtsp", options=options)
        with container:
            yield from decoded(
                container, opening_s=now_s() - started_s, is_live=not container.duration
            )
    except av.FFmpegError as error:
        if status := _STATUSES.get(type(error)):
            raise faults.of_status(status) from error
        require_reachable(address, certificate)
        is_no_video = isinstance(error, av.error.InvalidDataError)
        raise faults.of_error(
            error, otherwise=faults.NOT_VIDEO if is_no_video else faults.HUNG_UP
        ) from error


def decoded(container: InputContainer, *, opening_s: float, is_live: bool) -> Iterator[Shot]:
    if not container.streams.video:
        raise InputError(faults.NOT_VIDEO)
    stream = container.streams.video[0]
    stream.codec_context.thread_count = 1  # Each further thread would hold back one frame.
    decodings: deque[tuple[float, float]] = deque(maxlen=RECENT_PACKETS)  # Start and end of each.
    for packet in container.demux(stream):
        started_s = now_s()
        try:
            frames = packet.decode()
        except av.error.InvalidDataError:
            continue  # Until the first key frame, or after a lost packet.
        decodings.append((started_s, now_s()))
        for frame in frames:
            # Known from the camera's first report, if it sends any.
            began_us = container.start_time_realtime
            stamp_s = None if frame.pts is None else frame.time
            clock_s = began_us / 1e6 + stamp_s if began_us and stamp_s is not None else None
            timing = Timing(
                stamp_s=stamp_s,
                clock_s=clock_s,
                opening_s=opening_s,
                decoding_share=_share_of_time(decodings),
            )
            yield Shot(partial(upright, frame), is_live, timing, frame.is_corrupt)


def _share_of_time(spells: Sequence[tuple[float, float]]) -> float:
    """How much of the time from the first start to the last end the spells fill."""
    whole_s = spells[-1][1] - spells[0][0]
    return sum(end - start for start, end in spells) / whole_s if whole_s else 0.0
