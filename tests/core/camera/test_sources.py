import pytest

from core.camera.sources import normalised, shown


@pytest.mark.parametrize(
    "source",
    [
        "rtsp://admin:hunter2@cam/a",
        "rtsp://admin:a@hunter2/x@cam:554/a",
        "http://cam/video?user=a&pwd=hunter2",
        "http://cam/video?pwd=a@hunter2",
        "rtsp://cam/user=admin_password=hunter2_channel=1",
        "admin:hunter2@cam/a",
        "127.0.0.1:554/user=admin&password=hunter2",
    ],
)
def test_passwords_are_not_shown(source):
    assert "hunter2" not in shown(source)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (" RTSP://cam/a ", "rtsp://cam/a"),
        ("rtsp://crew:p#a@ss@cam:554/a", "rtsp://crew:p%23a%40ss@cam:554/a"),
        ("rtsp://crew:p%40ss@cam/a", "rtsp://crew:p%40ss@cam/a"),
        ("http://cam:81/video?user=a@b", "http://cam:81/video?user=a@b"),
    ],
)
def test_an_address_is_taken_as_people_type_it(typed, meant):
    assert normalised(typed) == normalised(meant) == meant
