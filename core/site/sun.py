"""Where a site is, and whether it is night there."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache

from core.errors import InputError, require_between

SUNRISE_DEG = -0.833  # The sun's centre, when its upper edge shows on the horizon.
_NUMBER = r"\d+(?:\.\d+)?"


@dataclass(frozen=True, kw_only=True)
class Position:
    latitude_deg: float  # North of the equator.
    longitude_deg: float  # East of Greenwich.

    def __post_init__(self) -> None:
        require_between("latitude_deg", self.latitude_deg, -90, 90)
        require_between("longitude_deg", self.longitude_deg, -180, 180)

    @classmethod
    def parse(cls, latitude: str, longitude: str) -> Position:
        """As a map or a chart gives them: 57.67, -11,85 or 57° 40.2' N."""
        return cls(
            latitude_deg=_degrees(latitude, name="latitude", sides="NS", limit=90),
            longitude_deg=_degrees(longitude, name="longitude", sides="EW", limit=180),
        )


def _degrees(text: str, *, name: str, sides: str, limit: float) -> float:
    """`sides` are the letters for the positive half and the negative one."""
    text = text.strip().upper().replace(",", ".").replace("\N{MINUS SIGN}", "-")
    numbers = [float(number) for number in re.findall(_NUMBER, text)]
    side = re.sub(rf"{_NUMBER}|[\s°º'\"\N{{PRIME}}\N{{DOUBLE PRIME}}+]", "", text)
    # Only the last may have a fraction, or a pasted pair would pass for degrees and minutes.
    is_one_angle = (
        1 <= len(numbers) <= 3
        and all(number.is_integer() for number in numbers[:-1])
        and all(number < 60 for number in numbers[1:])
    )
    is_signed = side == "-" and text.startswith("-")  # In 57-40.2, the dash is no minus.
    if not (is_one_angle and (is_signed or side in ("", *sides))):
        raise InputError(f"Give the {name} in degrees, such as 12.34 or 12° 20.4' {sides[0]}.")
    # Degrees, then any minutes and seconds.
    degrees = sum(number / 60**place for place, number in enumerate(numbers))
    degrees = round(-degrees if side in ("-", sides[1]) else degrees, 5)
    require_between(f"The {name}", degrees, -limit, limit)
    return degrees


def is_sun_up(position: Position, moment: float, *, above_deg: float = SUNRISE_DEG) -> bool:
    """`moment` is in Unix seconds. The answer changes only on whole minutes."""
    return _elevation_deg(position, int(moment // 60)) > above_deg


def is_night(position: Position | None, moment: float, *, looks_dark: bool) -> bool:
    """Without a position, a dark picture is all there is to go by."""
    return looks_dark if position is None else not is_sun_up(position, moment)


@lru_cache(maxsize=64)
def _elevation_deg(position: Position, minute: int) -> float:
    from astral import Observer, sun  # Only a site with a position pays for loading it.

    observer = Observer(position.latitude_deg, position.longitude_deg)
    return sun.elevation(observer, datetime.fromtimestamp(minute * 60, UTC), with_refraction=False)
