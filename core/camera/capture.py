"""A camera read in a process of its own, because only a process can be ended while it hangs."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection
from typing import Any

import cv2
import numpy as np

from core.camera.shot import Shot, Timing
from core.camera.streams import open_camera
from core.classes import Rgb
from core.clock import now_s
from core.errors import InputError
from core.photos import encode_jpeg, fit_within, open_image, read_photo
from core.reasons import Reason

Opener = Callable[[str, str | None], Iterator[Shot]]  # From a source and its certificate.

USUAL_SIDE_PX = 1920
OPEN_LIMIT_S = 20.0  # A camera may send a key frame only every 16 s.
HANG_LIMIT_S = 13.0  # Just past the time that a stream is given to come back by itself.


class CameraError(Exception):
    def __init__(self, reason: Reason, detail: str) -> None:
        super().__init__(detail)
        self.reason = reason


@dataclass(frozen=True, eq=False)
class Frame:
    rgb: Rgb
    timing: Timing
    size_wh: tuple[int, int]  # As the camera sent it.
    live: bool
    original: bytes | None = None

    @property
    def arrived_s(self) -> float:
        return self.timing.arrived_s

    def jpeg(self) -> bytes:
        return self.original or encode_jpeg(self.rgb, quality=92)


class Capture:
    """The reader drains the camera and keeps the newest frame, to hand over when asked."""

    def __init__(
        self,
        source: str,
        opener: Opener = open_camera,
        *,
        certificate: str | None = None,
        side_px: int = USUAL_SIDE_PX,
    ) -> None:
        """Frames keep their detail up to a length of `side_px`."""
        self._side_px = side_px
        context = multiprocessing.get_context("spawn")
        self._pixels = context.RawArray("B", side_px * side_px * 3)
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(
            target=_serve,
            args=(source, certificate, opener, theirs, self._pixels, side_px),
            daemon=True,
        )
        self._process.start()
        theirs.close()
        self._is_waiting = False
        self._deadline_s = now_s() + OPEN_LIMIT_S

    def next_frame(self, timeout_s: float) -> Frame | None:
        """A frame newer than the last, or None if there is none yet."""
        try:
            if not self._is_waiting:
                self._pipe.send(None)
                self._is_waiting = True
            if not self._pipe.poll(timeout_s):
                if now_s() > self._deadline_s:
                    raise CameraError(Reason.CAMERA_HUNG, "sends no pictures")
                return None
            message = self._pipe.recv()
        except (EOFError, OSError) as error:
            raise CameraError(
                Reason.CAMERA_LOST, "was being read by a process that stopped"
            ) from error
        if isinstance(message, str):
            raise CameraError(Reason.CAMERA_LOST, message)
        self._is_waiting, self._deadline_s = False, now_s() + HANG_LIMIT_S
        shot, shape, size_wh = message
        if shot.is_damaged:
            raise InputError("Part of the camera's stream was lost on the way.")
        if shape:
            rgb = np.ndarray(shape, np.uint8, self._pixels).copy()
            return Frame(rgb, shot.timing, size_wh, shot.live)
        with open_image(shot.picture, name="the camera's picture") as image:
            size_wh = image.size
        rgb = read_photo(shot.picture, name="the camera's picture", side_px=self._side_px)
        return Frame(rgb, shot.timing, size_wh, shot.live, shot.picture)

    def frame_after(self, moment_s: float) -> Frame:
        """Waits for one that arrived then or later."""
        try:
            while not (frame := self.next_frame(0.5)) or frame.arrived_s < moment_s:
                pass
        except CameraError as error:
            raise InputError(f"The camera {error}") from error
        return frame

    def close(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()


def _serve(
    source: str,
    certificate: str | None,
    opener: Opener,
    pipe: Connection,
    pixels: Any,
    side_px: int,
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # Camera libraries print addresses in full.
    cv2.setNumThreads(1)
    newest: list[Shot | str] = []
    arrival = threading.Condition()

    def offer(item: Shot | str) -> None:
        with arrival:
            newest[:] = [item]
            arrival.notify()

    def drain() -> None:
        try:
            previous_s = None
            for shot in opener(source, certificate):
                arrived_s = now_s()
                gap_s = None if previous_s is None else arrived_s - previous_s
                offer(replace(shot, timing=replace(shot.timing, arrived_s=arrived_s, gap_s=gap_s)))
                previous_s = arrived_s
            offer("ended its stream")
        except Exception as error:  # Only our own messages are known to be free of passwords.
            offer(
                str(error)
                if isinstance(error, InputError)
                else f"failed with {type(error).__name__}"
            )

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(0)

    for job in (drain, end_with_parent):
        threading.Thread(target=job, daemon=True).start()
    while True:
        pipe.recv()
        with arrival:
            arrival.wait_for(lambda: newest)
            item = newest.pop()
        pipe.send(item if isinstance(item, str) else _packed(item, pixels, side_px))


def _packed(shot: Shot, pixels: Any, side_px: int) -> tuple[object, ...]:
    """A JPEG goes through the pipe. Pixels go through shared memory, with their shape and size."""
    if isinstance(shot.picture, bytes):
        return shot, None, None
    whole = shot.picture() if callable(shot.picture) else shot.picture
    rgb = fit_within(whole, side_px)
    np.ndarray(rgb.shape, np.uint8, pixels)[:] = rgb
    return replace(shot, picture=b""), rgb.shape, whole.shape[1::-1]


def first_frame(source: str, certificate: str | None = None) -> Frame:
    """For trying a camera out."""
    with closing(Capture(source, certificate=certificate)) as capture:
        return capture.frame_after(0)
