import sys
from types import SimpleNamespace

from core.camera.streams import open_camera


def test_a_pi_camera_is_read_over_its_whole_sensor(monkeypatch, sea):
    modes = [((640, 480), 1280), ((1640, 1232), 3280), ((1920, 1080), 1920), ((3280, 2464), 3280)]
    chosen = []
    camera = SimpleNamespace(
        sensor_modes=[
            {"size": size, "crop_limits": (0, 0, columns, 0), "bit_depth": 10}
            for size, columns in modes
        ],
        create_video_configuration=lambda main, sensor, queue: (
            main["format"],
            sensor["output_size"],
        ),
        configure=chosen.append,
        start=lambda: None,
        capture_array=lambda: sea,
    )
    monkeypatch.setitem(sys.modules, "picamera2", SimpleNamespace(Picamera2=lambda number: camera))
    shot = next(open_camera("picamera"))
    assert (chosen, shot.live, shot.picture is sea) == ([("BGR888", (1640, 1232))], True, True)
