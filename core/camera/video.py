"""Frames of a video file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from core.classes import Rgb
from core.errors import InputError
from core.photos import PHOTO_SUFFIXES

# Plain containers only: a playlist would make FFmpeg open other files and addresses.
_CONTAINERS = {"format_whitelist": "mov,avi,matroska,mpeg,mpegts,asf,flv,h264,hevc"}
MAX_MISSING_S = 0.25
USUAL_FPS = 25


def upright(frame: av.VideoFrame) -> Rgb:
    """A phone stores its frames as the sensor lay, and says how to turn them."""
    rgb = frame.to_ndarray(format="rgb24", threads=1)  # Starting threads costs more than this.
    return np.ascontiguousarray(np.rot90(rgb, round(frame.rotation / 90)))


@contextmanager
def _opened(path: Path, name: str) -> Iterator[InputContainer]:
    not_video = InputError(f"{name}: empty, damaged, or neither a photo nor a video")
    try:
        container = av.open(f"file:{path.absolute()}", options=_CONTAINERS)
    except av.FFmpegError as error:
        raise not_video from error
    with container:
        if not container.streams.video:
            raise not_video
        try:
            yield container
        except av.FFmpegError as error:
            raise InputError(f"{name}: cut off or damaged") from error


def count_frames(path: Path, *, name: str | None = None) -> int:
    """Without decoding them. A file that ends before it says it does is an error."""
    name = name or str(path)
    with _opened(path, name) as container:
        video = container.streams.video[0]
        stored, shown, end_s, is_cut = 0, 0, 0.0, False
        for packet in (packet for packet in container.demux() if packet.size):
            is_cut = packet.is_corrupt  # A recording may have lost a packet, but not its last.
            if packet.pts is not None:
                end_s = max(end_s, float((packet.pts + (packet.duration or 0)) * packet.time_base))
            if packet.stream_index == video.index:
                stored, shown = stored + 1, shown + (not packet.is_discard)
        # Sound may run on after the pictures, so it counts towards the length too.
        length_s = (container.duration or 0) / av.time_base
        is_short = end_s < length_s - MAX_MISSING_S or (
            stored < video.frames and end_s < video.frames / _fps(video) - MAX_MISSING_S
        )
    is_a_tile = path.suffix.lower() in PHOTO_SUFFIXES and shown < 2  # Of a damaged HEIC.
    if is_cut or is_short or is_a_tile or not shown:
        raise InputError(f"{name}: cut off or damaged after {end_s:.1f} s")
    return shown


def _fps(stream: av.VideoStream) -> float:
    return float(stream.average_rate or USUAL_FPS)


def read_video(path: Path, *, name: str | None = None) -> Iterator[tuple[float, Rgb]]:
    """Each frame with its time. A cut-off file is an error before any of it is read."""
    name = name or str(path)
    count_frames(path, name=name)
    with _opened(path, name) as container:
        stream, first_s, time_s = container.streams.video[0], None, -1.0
        for frame in container.decode(stream):
            if frame.is_corrupt:
                raise InputError(f"{name}: cut off or damaged after {max(0, time_s):.1f} s")
            if first_s is None:
                first_s, time_s = frame.time or 0.0, 0.0
            else:
                # Bare H.264 has no times, and joined recordings have times that jump back.
                own_s = -1.0 if frame.time is None else frame.time - first_s
                time_s = own_s if own_s > time_s else time_s + 1 / _fps(stream)
            yield time_s, upright(frame)
        if first_s is None:
            raise InputError(f"{name}: empty, damaged, or neither a photo nor a video")
