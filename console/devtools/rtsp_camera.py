"""An H.264 camera on loopback: MediaMTX, fed with a film at its own pace."""

import threading
import time
from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import av

from console.devtools.rig import Server, find_program, free_port
from core.classes import Rgb

FPS = 15
# As an IP camera is set up, with no frames out of order. At 15 a second, that is 4 Mbit/s.
ENCODING = {"preset": "veryfast", "tune": "zerolatency"}
BITS_A_FRAME, KEY_EVERY_S = 4_000_000 // FPS, 2


def write_film(path: Path, frames: Iterable[Rgb], *, fps: int = FPS) -> Path:
    with av.open(path, "w") as file:
        rates = {"b": str(BITS_A_FRAME * fps), "g": str(KEY_EVERY_S * fps)}
        stream = file.add_stream("libx264", fps, ENCODING | rates)
        assert isinstance(stream, av.VideoStream)
        for number, rgb in enumerate(frames):
            if number == 0:
                stream.height, stream.width = rgb.shape[:2]
            file.mux(stream.encode(av.VideoFrame.from_ndarray(rgb, format="rgb24")))
        file.mux(stream.encode())
    return path


class RtspCamera:
    """Plays the film in a loop. `position_s` says how far into it the camera has sent."""

    def __init__(self, film: Path) -> None:
        port, config = free_port(), film.with_name("rtsp.yml")
        others = "".join(f"{protocol}: no\n" for protocol in ("rtmp", "hls", "webrtc", "srt"))
        config.write_text(
            f"rtspAddress: 127.0.0.1:{port}\nrtspTransports: [tcp]\n{others}paths:\n  sea:\n"
        )
        self._server = Server([find_program("mediamtx"), config], port, film.with_name("rtsp.log"))
        self.url = f"rtsp://127.0.0.1:{port}/sea"
        self.position_s = 0.0
        self._closing = threading.Event()
        self._sender = threading.Thread(target=self._send, args=(film,), daemon=True)
        self._sender.start()

    def _send(self, film: Path) -> None:
        over_tcp = {"rtsp_transport": "tcp"}
        with av.open(film) as file, av.open(self.url, "w", "rtsp", over_tcp) as link:
            fps = round(float(file.streams.video[0].average_rate or FPS))
            stream = link.add_stream_from_template(file.streams.video[0])
            stored = [(bytes(packet), packet.is_keyframe) for packet in file.demux() if packet.size]
            started_s, number = time.monotonic(), 0
            while not self._closing.wait(started_s + number / fps - time.monotonic()):
                content, is_key = stored[number % len(stored)]
                packet = av.Packet(content)
                packet.stream, packet.is_keyframe = stream, is_key
                packet.time_base, packet.pts, packet.dts = Fraction(1, fps), number, number
                link.mux(packet)
                self.position_s = number % len(stored) / fps
                number += 1

    def close(self) -> None:
        self._closing.set()
        self._sender.join()
        self._server.close()
