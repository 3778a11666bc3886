"""Each kind of camera as a stream of frames. These may block for ever: see `capture`."""

import itertools
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import cv2

from core.camera.footage import FOLDER_FPS, photos_in
from core.camera.rtsp import read_rtsp
from core.camera.shot import Shot
from core.camera.sources import SourceKind, kind_of, normalised
from core.camera.video import read_video
from core.clock import now_s, wait_until
from core.errors import InputError
from core.photos import read_photo

WIDTH_PX = 1920


def open_camera(source: str, certificate: str | None = None) -> Iterator[Shot]:
    source = normalised(source)
    match kind_of(source):
        case SourceKind.USB:
            return _usb(source)
        case SourceKind.RTSP:
            return read_rtsp(source, certificate)
        case SourceKind.MJPEG:
            from core.camera.web import read_web  # Other cameras do without httpx and its memory.

            return read_web(source, certificate)
        case SourceKind.PICAMERA:
            return _picamera(int(source.partition(":")[2] or 0))
        case SourceKind.FOLDER:
            return _folder(Path(source))
        case SourceKind.VIDEO:
            return _video(Path(source))
        case SourceKind.SIMULATOR:
            raise InputError("the simulator is started by the console")


def _usb(source: str) -> Iterator[Shot]:
    """It keeps its usual buffers: with one, the rate halves, and this loop drains them anyway."""
    capture = cv2.VideoCapture(int(source) if source.isdecimal() else source)
    if not capture.isOpened():
        raise InputError("is not plugged in, is in use, or needs a user in the group `video`")
    capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, WIDTH_PX)
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, WIDTH_PX * 9 // 16)
    while (frame := capture.read())[0]:
        yield Shot(partial(cv2.cvtColor, frame[1], cv2.COLOR_BGR2RGB), live=True)


def _picamera(number: int) -> Iterator[Shot]:
    try:
        from picamera2 import Picamera2
    except ImportError:
        raise InputError("needs Picamera2: see Raspberry Pi in docs/deployment.md") from None
    camera = Picamera2(number)
    # Left to itself it may pick a mode that reads only the middle of the sensor. Of those that
    # read it all, take the smallest that has enough detail.
    widest = max(mode["crop_limits"][2] for mode in camera.sensor_modes)
    whole = [mode for mode in camera.sensor_modes if mode["crop_limits"][2] == widest]
    mode = min(whole, key=lambda mode: (mode["size"][0] < 0.8 * WIDTH_PX, mode["size"][0]))
    width = min(WIDTH_PX, mode["size"][0])
    # libcamera names formats from the last byte: BGR888 is red first.
    stream = {"size": (width, width * 9 // 32 * 2), "format": "BGR888"}
    sensor = {"output_size": mode["size"], "bit_depth": mode["bit_depth"]}
    camera.configure(camera.create_video_configuration(main=stream, sensor=sensor, queue=False))
    camera.start()
    while True:
        yield Shot(camera.capture_array(), live=True)


def _video(path: Path) -> Iterator[Shot]:
    while True:
        started_s = now_s()
        for time_s, rgb in read_video(path):
            wait_until(started_s + time_s)
            yield Shot(rgb)


def _folder(folder: Path) -> Iterator[Shot]:
    for path in itertools.cycle(photos_in(folder)):
        due_s = now_s() + 1 / FOLDER_FPS
        yield Shot(read_photo(path, side_px=WIDTH_PX))
        wait_until(due_s)
