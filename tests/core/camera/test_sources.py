import pytest

from core.camera.sources import shown


@pytest.mark.parametrize(
    "source",
    [
        "rtsp://admin:hunter2@cam/a",
        "rtsp://admin:a@hunter2/x@cam:554/a",
        "http://cam/video?user=a&pwd=hunter2",
        "http://cam/video?pwd=a@hunter2",
        "rtsp://cam/user=admin_password=hunter2_channel=1",
        "admin:hunter2@cam/a",
    ],
)
def test_passwords_are_not_shown(source):
    assert "hunter2" not in shown(source)
