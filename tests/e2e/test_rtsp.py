"""RTSP cameras, played by FFmpeg through MediaMTX."""

import signal
import subprocess
import sys
from itertools import islice
from types import SimpleNamespace

import pytest

from console.devtools import rig
from console.devtools.relay import Relay
from core import InputError
from core.camera.capture import first_frame
from core.camera.certificates import certificate_of
from core.camera.streams import open_camera
from tests.conftest import harbour, program
from tests.e2e.engines import until, verdicts_for
from tests.videos import encode

USERS = """
authInternalUsers:
- {user: any, permissions: [{action: publish}, {action: read, path: sea}]}
- {user: crew, pass: "p#a@ss", permissions: [{action: read}]}
"""


@pytest.fixture(scope="module")
def films(tmp_path_factory):
    folder, renderer = tmp_path_factory.mktemp("films"), harbour(width_px=640)
    frames = [renderer.render(n / 10).rgb for n in range(250)]
    return {
        "h264": encode(folder / "h264.mp4", frames, fps=10, gop=10),
        "h265": encode(folder / "h265.mp4", frames[:40], fps=10, gop=10, codec="libx265"),
        "still": encode(folder / "still.mp4", frames[:1] * 60, fps=10, gop=10),
    }


@pytest.fixture
def serve(keep, tmp_path, films):
    def start(transport="tcp", more=""):
        port, udp = rig.free_port(), rig.free_port() // 2 * 2
        others = "".join(f"{protocol}: no\n" for protocol in ("rtmp", "hls", "webrtc", "srt"))
        (tmp_path / "rtsp.yml").write_text(
            f"rtspAddress: 127.0.0.1:{port}\nrtspTransports: [{transport}]\n{others}{more}{USERS}"
            f"rtpAddress: 127.0.0.1:{udp}\nrtcpAddress: 127.0.0.1:{udp + 1}\n"
            "paths:\n  all_others:\n"
        )
        server = keep(rig.Server([program("mediamtx"), "rtsp.yml"], port, tmp_path / "rtsp.log"))
        publishers = []

        def stop():
            while publishers:
                publishers[0].kill()
                publishers.pop().wait()

        def publish(film, path="sea"):
            stop()
            before = server.log.read_text().count("is publishing")
            command = (
                f"-v quiet -re -stream_loop 9 -i {films[film]} -c copy -rtsp_transport {transport}"
            )
            address = f"rtsp://127.0.0.1:{port}/{path}"
            arguments = [program("ffmpeg"), *command.split(), "-f", "rtsp", address]
            publishers.append(subprocess.Popen(arguments, stdin=subprocess.DEVNULL))
            rig.wait_for(lambda: server.log.read_text().count("is publishing") > before)
            return address

        keep(SimpleNamespace(close=stop))
        return server, publish

    return start


def test_a_camera_freezes_hangs_drops_and_returns(start, serve):
    server, publish = serve()
    engine = start(publish("h264"))
    assert until(engine, "safe")["clear_to_launch"]
    server.signal(signal.SIGSTOP)
    until(engine, "camera_hung")
    server.signal(signal.SIGKILL)
    until(engine, "camera_lost")
    server.start()
    publish("still")
    assert until(engine, "frozen")["verdict"] == "unsure"
    publish("h264")
    assert until(engine, "safe")["live"]


def test_a_relay_that_falls_behind_is_late_until_it_has_caught_up(start, serve, keep):
    server, publish = serve()
    publish("h264")
    relay = keep(Relay(server.port))
    engine = start(f"rtsp://127.0.0.1:{relay.port}/sea")
    until(engine, "safe")
    relay.delay_s = 4
    until(engine, "lagging")
    assert "safe" not in verdicts_for(engine, 12)
    relay.delay_s = 1.5
    relay.drop()
    until(engine, "camera_lost")
    until(engine, "lagging")
    assert "safe" not in verdicts_for(engine, 3)
    relay.delay_s = 0
    until(engine, "safe")


@pytest.mark.parametrize(("transport", "film"), [("udp", "h264"), ("tcp", "h265")])
def test_udp_and_h265_give_frames(serve, transport, film):
    address = serve(transport)[1](film).replace("rtsp:", "RTSP:")
    assert first_frame(address).size_wh == (640, 360)


def test_a_password_is_taken_as_typed_and_each_failure_names_its_cause(serve):
    server, publish = serve()
    publish("h264", "locked")
    assert first_frame(f"rtsp://crew:p#a@ss@127.0.0.1:{server.port}/locked").live
    for address, cause in {
        f"rtsp://crew:hunter2@127.0.0.1:{server.port}/locked": "name and password",
        f"rtsp://crew:p#a@ss@127.0.0.1:{server.port}/other": "no stream at that path",
        f"rtsp://crew:hunter2@127.0.0.1:{rig.free_port()}/locked": "refused the connection",
    }.items():
        with pytest.raises(InputError, match=cause) as error:
            first_frame(address)
        assert "hunter2" not in str(error.value)


def test_a_cameras_own_certificate_is_accepted_once(serve, tmp_path):
    for name in ("server", "other"):
        command = (
            f"req -x509 -newkey rsa:2048 -nodes -keyout {name}.key -out {name}.crt -subj /CN=cam"
        )
        subprocess.run([program("openssl"), *command.split()], cwd=tmp_path, check=True)
    port = rig.free_port()
    serve(more=f"rtspEncryption: optional\nrtspsAddress: 127.0.0.1:{port}\n")[1]("h264")
    address = f"rtsps://127.0.0.1:{port}/sea"
    for wrong in (None, (tmp_path / "other.crt").read_text()):
        with pytest.raises(InputError, match="certificate that is not trusted"):
            first_frame(address, wrong)
    assert first_frame(address, certificate_of(address)).live


def test_a_camera_with_a_key_frame_every_16_seconds_shows_its_first(shared, keep, tmp_path):
    """MediaMTX cannot send a key frame on demand, so this uses the mock in the fault reports."""
    folder, port = shared.parent / "faults/cameras", rig.free_port()
    (tmp_path / "one_keyframe.h264").symlink_to(folder / "one_keyframe.h264")
    (tmp_path / "mock.py").write_text(
        (folder / "rtsp_mock.py").read_text().replace("18578", str(port))
    )
    keep(rig.Server([sys.executable, "mock.py"], port, tmp_path / "mock.log"))
    first_two = islice(open_camera(f"rtsp://127.0.0.1:{port}/"), 2)
    assert list(first_two)[1].timing.stamp_s < 15
