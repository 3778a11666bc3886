from zipfile import ZipFile

import pytest

from core.files.archives import unpack


@pytest.mark.parametrize("names", [("a", "a/b.jpg"), ("a/b.jpg", "a")])
def test_a_file_and_a_folder_of_one_name_are_both_unpacked(tmp_path, names):
    with ZipFile(tmp_path / "a.zip", "w") as archive:
        for name in names:
            archive.writestr(name, name)
    assert list(unpack(tmp_path / "a.zip", tmp_path / "out", name="a.zip")) == []
    files = [path for path in (tmp_path / "out").rglob("*") if path.is_file()]
    assert {path.read_text() for path in files} == set(names)
