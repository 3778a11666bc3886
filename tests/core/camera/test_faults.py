import errno
import socket

import pytest

from core.camera import faults


@pytest.mark.parametrize(
    ("cause", "words"),
    [
        (OSError(errno.EHOSTUNREACH, "rtsp://a:hunter2@cam"), "no route"),
        (socket.gaierror(-2, "cam"), "name that is unknown"),
        (TimeoutError(), "does not answer"),
    ],
)
def test_the_systems_error_is_found_inside_a_librarys(cause, words):
    wrapped = RuntimeError("hunter2")
    wrapped.__cause__ = cause
    assert words in str(faults.of_error(wrapped))
    assert "hunter2" not in str(faults.of_error(wrapped))
