"""Each kind of camera as a stream of frames. These may block for ever: see `capture`."""

import itertools
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2

from core.camera.footage import FOLDER_FPS, photos_in
from core.camera.sources import SourceKind, kind_of
from core.camera.video import open_capture, read_video
from core.classes import Rgb
from core.clock import now_s
from core.errors import InputError
from core.photos import read_photo

TIMEOUTS = (cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, 8000, cv2.CAP_PROP_READ_TIMEOUT_MSEC, 8000)
_RTSP = "rtsp_transport;tcp|fflags;nobuffer|flags;low_delay|analyzeduration;500000"
_MJPEG = "input_format;mpjpeg|format_whitelist;mpjpeg|analyzeduration;1|probesize;32"
CLOCK_DRIFT = 0.001  # A camera's clock may run this much slower than ours without being late.


@dataclass(frozen=True)
class Shot:
    picture: Rgb | bytes  # Bytes are a JPEG, decoded only if it is still the newest when wanted.
    live: bool = False
    lag_s: float = 0.0


def open_camera(source: str) -> Iterator[Shot]:
    match kind_of(source):
        case SourceKind.USB:
            return _usb(source)
        case SourceKind.RTSP:
            return _rtsp(source)
        case SourceKind.MJPEG:
            return _mjpeg(source)
        case SourceKind.PICAMERA:
            return _picamera(int(source.partition(":")[2] or 0))
        case SourceKind.FOLDER:
            return _folder(Path(source))
        case SourceKind.VIDEO:
            return _video(Path(source))
        case SourceKind.SIMULATOR:
            raise InputError("the simulator is started by the console")


class LagMeter:
    """How much later than at its best a stream's frames arrive, going by their timestamps."""

    def __init__(self) -> None:
        self._best_s = float("inf")
        self._previous_s = 0.0

    def lag_s(self, stamp_s: float, arrived_s: float) -> float:
        offset_s = arrived_s - stamp_s
        self._best_s = min(offset_s, self._best_s + (arrived_s - self._previous_s) * CLOCK_DRIFT)
        self._previous_s = arrived_s
        return offset_s - self._best_s


def _frames(capture: cv2.VideoCapture) -> Iterator[Rgb]:
    if not capture.isOpened():
        raise InputError("cannot be opened; check the address, the password and the cable")
    while (frame := capture.read())[0]:
        yield frame[1]


def _usb(source: str) -> Iterator[Shot]:
    capture = cv2.VideoCapture(int(source) if source.isdecimal() else source)
    capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, 1920)
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, 1080)
    capture.set(cv2.CAP_PROP_BUFFERSIZE, 1)
    for bgr in _frames(capture):
        yield Shot(cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB), live=True)


def _rtsp(source: str) -> Iterator[Shot]:
    # Each further decoding thread would hold back one frame.
    capture = open_capture(source, _RTSP, (*TIMEOUTS, cv2.CAP_PROP_N_THREADS, 1))
    is_recording = capture.get(cv2.CAP_PROP_FRAME_COUNT) > 1
    meter = LagMeter()
    for bgr in _frames(capture):
        lag_s = meter.lag_s(capture.get(cv2.CAP_PROP_POS_MSEC) / 1000, now_s())
        yield Shot(cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB, bgr), not is_recording, lag_s)


def _mjpeg(source: str) -> Iterator[Shot]:
    # Undecoded, the stream is drained at any rate, so no backlog of old frames can build up.
    for packet in _frames(open_capture(source, _MJPEG, (*TIMEOUTS, cv2.CAP_PROP_FORMAT, -1))):
        yield Shot(packet.tobytes(), live=True)


def _picamera(number: int) -> Iterator[Shot]:
    try:
        from picamera2 import Picamera2
    except ImportError:
        raise InputError(
            "needs Picamera2: install python3-picamera2 with apt, and make the virtual "
            "environment with --system-site-packages"
        ) from None
    camera = Picamera2(number)
    # libcamera names formats from the last byte: BGR888 is red first.
    stream = {"size": (1920, 1080), "format": "BGR888"}
    camera.configure(camera.create_video_configuration(main=stream, queue=False))
    camera.start()
    while True:
        yield Shot(camera.capture_array(), live=True)


def wait_until(moment_s: float) -> None:
    time.sleep(max(0.0, moment_s - now_s()))


def _video(path: Path) -> Iterator[Shot]:
    while True:
        started_s = now_s()
        for time_s, rgb in read_video(path):
            wait_until(started_s + time_s)
            yield Shot(rgb)


def _folder(folder: Path) -> Iterator[Shot]:
    for path in itertools.cycle(photos_in(folder)):
        due_s = now_s() + 1 / FOLDER_FPS
        yield Shot(read_photo(path, side_px=1920))
        wait_until(due_s)
