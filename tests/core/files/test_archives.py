from contextlib import suppress
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZIP_LZMA, ZipFile

import pytest

from core import InputError
from core.files.archives import unpack


@pytest.mark.parametrize("names", [("a", "a/b.jpg"), ("a/b.jpg", "a")])
def test_a_file_and_a_folder_of_one_name_are_both_unpacked(tmp_path, names):
    with ZipFile(tmp_path / "a.zip", "w") as archive:
        for name in names:
            archive.writestr(name, name)
    assert list(unpack(tmp_path / "a.zip", tmp_path / "out", name="a.zip")) == []
    files = [path for path in (tmp_path / "out").rglob("*") if path.is_file()]
    assert {path.read_text() for path in files} == set(names)


@pytest.mark.parametrize("method", [ZIP_DEFLATED, ZIP_BZIP2, ZIP_LZMA])
def test_any_damaged_byte_gives_a_message_or_the_right_file(tmp_path, method):
    path, content = tmp_path / "a.zip", b"abc" * 99
    with ZipFile(path, "w", method) as archive:
        archive.writestr("båt.jpg", content)
    whole = path.read_bytes()
    for place in range(len(whole)):
        path.write_bytes(whole[:place] + b"\xf0" + whole[place + 1 :])
        with suppress(InputError):
            list(unpack(path, tmp_path / "out", name="a.zip"))
    assert {file.read_bytes() for file in (tmp_path / "out").iterdir()} == {content}
