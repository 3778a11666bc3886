import pytest

from core.files.spreadsheet import to_csv


@pytest.mark.parametrize("name", ["=1+1", "+a", "-a", "@a", "\t=a"])
def test_a_name_is_no_formula(name):
    assert to_csv(["name", "number"], [[name, -1]]).decode().splitlines()[1] == f"'{name},-1"
