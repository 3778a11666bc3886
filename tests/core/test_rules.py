import pytest

from core import InputError, Window


@pytest.mark.parametrize("text", ["0.7,0,0.3,1", "0,0,1", "0,0,640,480", "nan,0,1,1", "middle"])
def test_a_wrong_window_is_refused(text):
    with pytest.raises(InputError, match="window"):
        Window.parse(text)
