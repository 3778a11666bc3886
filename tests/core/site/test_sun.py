from datetime import datetime

import pytest

from core.errors import InputError
from core.site.settings import Settings, from_toml, to_toml
from core.site.sun import Position, is_night

GOTHENBURG = Position(latitude_deg=57.67, longitude_deg=11.85)
TROMSO = Position(latitude_deg=69.65, longitude_deg=18.96)
AUCKLAND = Position(latitude_deg=-36.85, longitude_deg=174.76)


@pytest.mark.parametrize(
    ("position", "when", "expected"),
    [
        (GOTHENBURG, "2026-12-21T08:45+01:00", True),
        (GOTHENBURG, "2026-12-21T09:05+01:00", False),
        (GOTHENBURG, "2026-06-21T22:05+02:00", False),
        (GOTHENBURG, "2026-06-21T22:30+02:00", True),
        (TROMSO, "2026-12-21T12:00+01:00", True),
        (TROMSO, "2026-06-21T00:45+02:00", False),
        (AUCKLAND, "2026-01-10T12:00+13:00", False),
    ],
)
@pytest.mark.parametrize("looks_dark", [False, True])
def test_with_a_position_the_sun_decides(position, when, expected, looks_dark):
    moment = datetime.fromisoformat(when).timestamp()
    assert is_night(position, moment, looks_dark=looks_dark) == expected


def test_without_one_the_picture_decides():
    assert is_night(None, 0, looks_dark=True)
    assert not is_night(None, 0, looks_dark=False)


def test_the_position_is_saved_and_checked():
    content = to_toml(Settings(position=AUCKLAND))
    assert from_toml(content, name="s", surveys=None).position == AUCKLAND
    with pytest.raises(InputError, match="latitude_deg must be between"):
        from_toml(content.replace(b"-36.85", b"136.85"), name="s", surveys=None)


@pytest.mark.parametrize(
    ("latitude", "longitude", "expected"),
    [
        ("57.67", " 11,85 ", (57.67, 11.85)),
        ("57° 40.2' N", "E 11°51'00\"", (57.67, 11.85)),
        ("36.85 s", "\N{MINUS SIGN}0 30", (-36.85, -0.5)),
    ],
)
def test_a_position_is_read_as_people_type_it(latitude, longitude, expected):
    position = Position.parse(latitude, longitude)
    assert (position.latitude_deg, position.longitude_deg) == expected


@pytest.mark.parametrize(
    "latitude", ["", "11.85 E", "-57 S", "57.67, 11.85", "91", "57 70", "57-40.2", "nan"]
)
def test_a_doubtful_position_is_refused(latitude):
    with pytest.raises(InputError, match="latitude"):
        Position.parse(latitude, "11.85")
