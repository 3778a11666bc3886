import pytest

from core import InputError, Window
from data.formats.cases import read_cases


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffImage;Left;Top;Right;Bottom;Truth\r\nå.jpg;0,1;0,2;0,3;0,4;Clear\r\n;;;;;\r\n",
        'May cases\n\nimage, left, top, right, bottom, truth\n"å.jpg", 0.1, .2, 0.3, 0.4, clear',
    ],
)
def test_cases_as_spreadsheets_save_them(tmp_path, text):
    (tmp_path / "c.csv").write_bytes(text.encode())
    (case,) = read_cases(tmp_path / "c.csv")
    assert (case.image.name, case.window, case.blocked) == (
        "å.jpg",
        Window(0.1, 0.2, 0.3, 0.4),
        False,
    )


def test_a_wrong_case_names_its_line(tmp_path):
    (tmp_path / "c.csv").write_text("image,left,top,right,bottom,truth\na.jpg,0,0,1,1,maybe")
    with pytest.raises(InputError, match="line 2: truth"):
        read_cases(tmp_path / "c.csv")


def test_a_stray_quote_in_a_long_file_is_an_error_with_a_line(tmp_path):
    rows = ['"a.jpg,0,0,1,1,clear', *["a.jpg,0,0,1,1,clear"] * 20_000]
    (tmp_path / "c.csv").write_text("\n".join(["image,left,top,right,bottom,truth", *rows]))
    with pytest.raises(InputError, match="line"):
        read_cases(tmp_path / "c.csv")
