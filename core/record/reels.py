"""A reel: some seconds of H.264, with what was found in each picture, as one small zip."""

import io
import json
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import cv2
import numpy as np
from av.video.frame import PictureType

from core.classes import Rgb
from core.errors import InputError
from core.files.archives import refusing_damage

REEL_FORMAT = 1
KEY_EVERY = 10  # Pictures. To show one, those since the last key picture must be decoded.
_MILLISECOND = Fraction(1, 1000)


@dataclass(frozen=True)
class Picture:
    at: float
    video: bytes
    is_key: bool
    marks: dict[str, Any] = field(default_factory=dict)  # What to draw over it.


@dataclass
class Reel:
    start: float
    end: float
    pictures: list[Picture] = field(default_factory=list)
    verdicts: list[tuple[float, list[str]]] = field(default_factory=list)  # Times and reasons.

    @classmethod
    def joined(cls, reels: Sequence[Reel]) -> Reel:
        pictures = [picture for reel in reels for picture in reel.pictures]
        verdicts = [verdict for reel in reels for verdict in reel.verdicts]
        return cls(reels[0].start, reels[-1].end, pictures, verdicts)

    def packed(self) -> bytes:
        record = {
            "format": REEL_FORMAT,
            "start": self.start,
            "end": self.end,
            "pictures": [(p.at, len(p.video), p.is_key, p.marks) for p in self.pictures],
            "verdicts": self.verdicts,
        }
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:
            archive.writestr("reel.json", json.dumps(record), zipfile.ZIP_DEFLATED)
            archive.writestr("video.h264", b"".join(picture.video for picture in self.pictures))
        return content.getvalue()

    @classmethod
    def read(cls, path: Path) -> Reel:
        with refusing_damage(f"{path}: damaged"), zipfile.ZipFile(path) as archive:
            record = json.loads(archive.read("reel.json"))
            video = io.BytesIO(archive.read("video.h264"))
        if record["format"] != REEL_FORMAT:
            raise InputError(f"{path}: format {record['format']} needs a newer safelaunch")
        pictures = [
            Picture(at, video.read(size), is_key, marks)
            for at, size, is_key, marks in record["pictures"]
        ]
        return cls(record["start"], record["end"], pictures, record["verdicts"])


class Encoder:
    """Each picture comes out at once, so a reel can end after any of them."""

    def __init__(self, *, fps: int, kilobits_a_second: int) -> None:
        self._fps = fps
        self._options = {
            # The preset that needs least memory, with the three cheap tools that help it most.
            "preset": "ultrafast",
            "x264-params": "cabac=1:deblock=0,0:8x8dct=1",
            "tune": "zerolatency",
            "crf": "23",
            "maxrate": f"{kilobits_a_second}k",
            "bufsize": f"{kilobits_a_second * KEY_EVERY // fps // 2}k",
            "g": str(KEY_EVERY),
            "sc_threshold": "0",
            "forced-idr": "1",
        }
        self._codec: av.VideoCodecContext | None = None
        self._count = 0

    def add(self, reel: Reel, rgb: Rgb, at: float, marks: dict[str, Any] | None = None) -> Picture:
        height, width = (max(2, side // 2 * 2) for side in rgb.shape[:2])  # As H.264 needs.
        if rgb.shape[:2] != (height, width):
            rgb = cv2.resize(rgb, (width, height))
        if self._codec is None or (self._codec.height, self._codec.width) != (height, width):
            self._codec = self._opened(width, height)
        yuv = np.asarray(cv2.cvtColor(rgb, cv2.COLOR_RGB2YUV_I420), np.uint8)
        frame = av.VideoFrame.from_numpy_buffer(yuv, format="yuv420p")
        frame.pts, self._count = self._count, self._count + 1
        if not reel.pictures:
            frame.pict_type = PictureType.I  # A reel plays without the one before it.
        (packet,) = self._codec.encode(frame)
        reel.pictures.append(Picture(round(at, 3), bytes(packet), packet.is_keyframe, marks or {}))
        return reel.pictures[-1]

    def _opened(self, width: int, height: int) -> av.VideoCodecContext:
        codec = av.CodecContext.create("libx264", "w")
        codec.width, codec.height, codec.pix_fmt = width, height, "yuv420p"
        codec.time_base, codec.framerate = Fraction(1, self._fps), Fraction(self._fps)
        codec.thread_count, codec.options = 1, dict(self._options)
        return codec


def since_key(pictures: Sequence[Picture], index: int) -> int:
    """Where decoding must start, to reach that picture."""
    return max(number for number in range(index + 1) if pictures[number].is_key)


def decoded(pictures: Sequence[Picture], index: int) -> Rgb:
    codec = av.CodecContext.create("h264", "r")
    codec.thread_count = 1
    for picture in pictures[since_key(pictures, index) : index + 1]:
        (frame,) = codec.decode(av.Packet(picture.video))
    return frame.to_ndarray(format="rgb24")


def as_mp4(pictures: Sequence[Picture]) -> bytes:
    """The first must be a key picture. Nothing is encoded again, and gaps keep their length."""
    content = io.BytesIO()
    with av.open(content, "w", "mp4") as file:
        height, width = decoded(pictures, 0).shape[:2]
        stream = file.add_mux_stream("h264", width=width, height=height, time_base=_MILLISECOND)
        for picture in pictures:
            packet = av.Packet(picture.video)
            packet.stream, packet.time_base = stream, _MILLISECOND
            packet.pts = packet.dts = round((picture.at - pictures[0].at) * 1000)
            packet.is_keyframe = picture.is_key
            file.mux(packet)
    return content.getvalue()
