"""Frames of a video file."""

import os
from collections.abc import Iterator
from pathlib import Path

import cv2

from core.classes import Rgb
from core.errors import InputError
from core.photos import PHOTO_SUFFIXES

# Plain containers only: a playlist would make FFmpeg open other files and addresses.
_CONTAINERS = "format_whitelist;mov,avi,matroska,mpeg,mpegts,asf"
MAX_MISSING_S = 0.5


def open_capture(address: str, options: str, parameters: tuple[int, ...] = ()) -> cv2.VideoCapture:
    # FFmpeg's own messages would repeat ours, and can hold a camera's password.
    os.environ["OPENCV_FFMPEG_LOGLEVEL"] = "-8"
    os.environ["OPENCV_FFMPEG_CAPTURE_OPTIONS"] = options
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    return cv2.VideoCapture(address, cv2.CAP_FFMPEG, parameters)


def count_frames(path: Path) -> int:
    capture = open_capture(str(path.absolute()), _CONTAINERS)
    count = capture.get(cv2.CAP_PROP_FRAME_COUNT)
    capture.release()
    return max(0, int(count))


def read_video(path: Path, *, name: str | None = None) -> Iterator[tuple[float, Rgb]]:
    """Each frame with its time. A file that ends before it says it does is an error."""
    name = name or str(path)
    capture = open_capture(str(path.absolute()), _CONTAINERS)
    try:
        rate = capture.get(cv2.CAP_PROP_FPS) or 25
        length_s = capture.get(cv2.CAP_PROP_FRAME_COUNT) / rate
        if path.suffix.lower() in PHOTO_SUFFIXES and capture.get(cv2.CAP_PROP_FRAME_COUNT) < 2:
            capture.release()  # A damaged HEIC opens as a video of one tile.
        count, time_s = 0, 0.0
        while (frame := capture.read())[0]:
            time_s = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000 or count / rate
            count += 1
            yield time_s, cv2.cvtColor(frame[1], cv2.COLOR_BGR2RGB)
        if not count:
            raise InputError(f"{name}: empty, damaged, or neither a photo nor a video")
        if max(time_s, count / rate) < length_s - MAX_MISSING_S:
            raise InputError(f"{name}: cut off or damaged after {time_s:.1f} of {length_s:.1f} s")
    finally:
        capture.release()
