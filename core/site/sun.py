"""Where a site is, and whether it is night there."""

from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache

from core.errors import require_between

SUNRISE_DEG = -0.833  # The sun's centre, when its upper edge shows on the horizon.


@dataclass(frozen=True, kw_only=True)
class Position:
    latitude_deg: float  # North of the equator.
    longitude_deg: float  # East of Greenwich.

    def __post_init__(self) -> None:
        require_between("latitude_deg", self.latitude_deg, -90, 90)
        require_between("longitude_deg", self.longitude_deg, -180, 180)


def is_sun_up(position: Position, moment: float) -> bool:
    """`moment` is in Unix seconds. The answer changes only on whole minutes."""
    return _elevation_deg(position, int(moment // 60)) > SUNRISE_DEG


def is_night(position: Position | None, moment: float, *, looks_dark: bool) -> bool:
    """Without a position, a dark picture is all there is to go by."""
    return looks_dark if position is None else not is_sun_up(position, moment)


@lru_cache(maxsize=64)
def _elevation_deg(position: Position, minute: int) -> float:
    from astral import Observer, sun  # Only a site with a position pays for loading it.

    observer = Observer(position.latitude_deg, position.longitude_deg)
    return sun.elevation(observer, datetime.fromtimestamp(minute * 60, UTC), with_refraction=False)
