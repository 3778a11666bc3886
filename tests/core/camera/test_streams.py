import sys
from types import SimpleNamespace

import pytest

from console.devtools import rig
from core import InputError
from core.camera.capture import first_frame
from core.camera.streams import LagMeter, open_camera


def test_a_pi_camera_is_read_through_picamera2(monkeypatch, sea):
    formats = []
    camera = SimpleNamespace(
        create_video_configuration=lambda main, queue: main["format"],
        configure=formats.append,
        start=lambda: None,
        capture_array=lambda: sea,
    )
    monkeypatch.setitem(sys.modules, "picamera2", SimpleNamespace(Picamera2=lambda number: camera))
    shot = next(open_camera("picamera"))
    assert (formats, shot.live, shot.picture is sea) == (["BGR888"], True, True)


def test_a_camera_that_is_not_there_gives_an_error_without_its_password():
    with pytest.raises(InputError, match="cannot be opened") as error:
        first_frame(f"rtsp://admin:hunter2@127.0.0.1:{rig.free_port()}/a")
    assert "hunter2" not in str(error.value)


def test_lag_is_measured_against_the_streams_best():
    meter = LagMeter()
    lags = [
        meter.lag_s(stamp, 100 + arrived) for stamp, arrived in ((0, 0.2), (1, 1), (2, 3), (4, 4))
    ]
    assert lags == pytest.approx([0, 0, 1, 0], abs=0.01)
