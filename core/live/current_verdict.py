"""The live verdict at one moment, as pages, the API, MQTT and the journal all read it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from core.camera.capture import Frame
from core.drawing import draw_overlay
from core.live.clear_spell import LIFETIME_S
from core.live.look_ahead import Forecast
from core.obstacles import Heading
from core.photos import encode_jpeg, fit_within
from core.reasons import Reason, Verdict, verdict_of
from core.result import CheckResult, verdict_json
from core.site.settings import Settings


@dataclass(frozen=True, eq=False)
class Sighting:
    """A checked frame. Its pictures are drawn once, however many people watch."""

    frame: Frame
    result: CheckResult
    forecast: Forecast
    has_seen_motion: bool = False  # Until it has, the picture may be frozen.

    @cached_property
    def overlay_jpeg(self) -> bytes:
        return encode_jpeg(draw_overlay(self.result), quality=80)

    @cached_property
    def thumbnail_jpeg(self) -> bytes:
        return encode_jpeg(fit_within(draw_overlay(self.result), 240), quality=70)


@dataclass(frozen=True, kw_only=True)
class Reading:
    reasons: tuple[Reason, ...]
    frame_age_s: float | None
    sighting: Sighting | None  # None once the last frame is too old to show.
    settings: Settings
    model: str
    detail: str | None = None

    @property
    def verdict(self) -> Verdict:
        return verdict_of(self.reasons)

    @property
    def live(self) -> bool:
        return self.sighting is not None and self.sighting.frame.live

    @property
    def valid_for_s(self) -> float:
        if self.sighting is None or self.frame_age_s is None:
            return LIFETIME_S  # With no frame to age, it holds until the next answer is due.
        return max(0.0, LIFETIME_S - self.frame_age_s)

    @property
    def _knows_the_way(self) -> bool:
        return all(reason.meaning.knows_other_headings for reason in self.reasons)

    @property
    def forecast(self) -> Forecast:
        return self.sighting.forecast if self.sighting and self._knows_the_way else Forecast()

    @property
    def headings(self) -> list[Heading]:
        return self.sighting.result.headings if self.sighting and self._knows_the_way else []

    def to_json(self) -> dict[str, Any]:
        result = self.sighting.result if self.sighting else None
        forecast = self.forecast
        return verdict_json(self.reasons, self.settings, result, self.headings) | {
            "detail": self.detail,
            "frame_age_s": None if self.frame_age_s is None else round(self.frame_age_s, 3),
            "valid_for_s": round(self.valid_for_s, 3),
            "approaching": [str(arrival) for arrival in forecast.arrivals],
            "clear_in_s": forecast.clear_in_s,
            "live": self.live,
            "clear_to_launch": self.live and self.verdict is Verdict.SAFE,
            "model": self.model,
        }
