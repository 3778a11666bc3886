"""What a site says, and when. It has no clock and does no I/O.

A `safe` lives for a second, so keeping it alive on a card takes several messages a second. A mobile
plan cannot pay for that all day. So it is done only while a Fleet page is open, and while the
allowance for that lasts. Otherwise a slow pulse says what the verdict was.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from console.fleet.allowance import Allowance
from console.fleet.topics import Leaf, Post, Pulse, Upkeep, bytes_on_the_wire, compact_json
from core.live.current_verdict import Reading
from core.reasons import Verdict

FAST_PULSE_S = 0.25
SLOW_PULSE_S = 5.0
RECEIPT_EVERY_S = 60.0  # For other topics than the pulse, whose receipts show who is watching.
HEALTH_EVERY_S = 300.0
THUMBNAIL_GAP_S = 10.0  # Between those that are sent early, because the verdict has changed.
TOPIC_BYTES = 40
WATCHING_BYTES_A_SECOND = 120


@dataclass(frozen=True, kw_only=True)
class Pace:
    verdict_every_s: float
    thumbnail_every_s: float


METERED = Pace(verdict_every_s=15, thumbnail_every_s=120)
UNMETERED = Pace(verdict_every_s=0.2, thumbnail_every_s=2)


@dataclass
class _Last:
    """Of one topic."""

    sent_s: float = -math.inf
    receipt_s: float = -math.inf
    verdict: Verdict | None = None
    gist: object = None  # When this changes, there is something new to say.


class Pacer:
    def __init__(
        self, *, console: str, is_metered: bool, upkeep: Callable[[], Upkeep], now_s: float
    ) -> None:
        self._console, self._is_metered, self._upkeep = console, is_metered, upkeep
        self._pace = METERED if is_metered else UNMETERED
        # With the slow pulse, these add up to under 300 bytes a second, or 0.8 GB a month.
        self.watching = Allowance(
            WATCHING_BYTES_A_SECOND, start_bytes=3_000_000, reopen_bytes=400_000
        )
        self._verdicts = Allowance(60, start_bytes=3000)
        self._thumbnails = Allowance(50, start_bytes=10_000)
        self._now_s = now_s
        self.start_over()

    def start_over(self) -> None:
        """On a new connection, everything is due."""
        self._last = {leaf: _Last() for leaf in Leaf}

    def may_spend(self, allowance: Allowance) -> bool:
        return allowance.is_open or not self._is_metered

    def pass_time(self, now_s: float) -> None:
        elapsed_s, self._now_s = now_s - self._now_s, now_s
        for allowance in (self.watching, self._verdicts, self._thumbnails):
            allowance.grow(elapsed_s)

    def due(self, reading: Reading, *, moment: float, is_watched: bool) -> Iterator[Post]:
        """`moment` is when it was read, in Unix seconds."""
        yield from self._pulse(reading, round(moment, 3), is_watched)
        yield from self._verdict(reading, round(moment, 3))
        yield from self._thumbnail(reading, is_watched)
        if self._since_s(Leaf.STATUS) == math.inf:
            yield self._post(Leaf.STATUS, b"registered")
        if self._since_s(Leaf.HEALTH) >= HEALTH_EVERY_S:
            yield self._post(Leaf.HEALTH, self._upkeep().model_dump_json().encode())

    def _pulse(self, reading: Reading, sent_at: float, is_watched: bool) -> Iterator[Post]:
        is_live = is_watched and self.may_spend(self.watching)
        every_s = FAST_PULSE_S if is_live and reading.verdict is Verdict.SAFE else SLOW_PULSE_S
        gist = (reading.reasons, reading.live, every_s)
        since_s = self._since_s(Leaf.PULSE)
        is_news = is_live and gist != self._last[Leaf.PULSE].gist and since_s >= FAST_PULSE_S
        if since_s >= every_s or is_news or (is_watched and self._ends_safe(Leaf.PULSE, reading)):
            pulse = Pulse(
                verdict=reading.verdict,
                reasons=list(reading.reasons),
                live=reading.live,
                sent_at=sent_at,
                valid_for_s=math.floor(reading.valid_for_s * 100) / 100,
                next_in_s=every_s,
                console=self._console,
            )
            post = self._post(Leaf.PULSE, compact_json(pulse), reading.verdict, gist)
            if not post.wants_receipt:  # Those with one are the slow pulse, which always goes.
                self.watching.spend(bytes_on_the_wire(len(post.payload)))
            yield post

    def _verdict(self, reading: Reading, sent_at: float) -> Iterator[Post]:
        gist = (reading.reasons, reading.live)
        is_due = self._since_s(Leaf.VERDICT) >= self._pace.verdict_every_s
        is_wanted = is_due or gist != self._last[Leaf.VERDICT].gist
        if (is_wanted and self.may_spend(self._verdicts)) or self._ends_safe(Leaf.VERDICT, reading):
            report = reading.to_json() | {"sent_at": sent_at, "console": self._console}
            post = self._post(Leaf.VERDICT, compact_json(report), reading.verdict, gist)
            yield _paid(post, self._verdicts)

    def _thumbnail(self, reading: Reading, is_watched: bool) -> Iterator[Post]:
        gist = reading.verdict if is_watched else None
        is_news = is_watched and gist != self._last[Leaf.THUMBNAIL].gist
        since_s = self._since_s(Leaf.THUMBNAIL)
        is_due = since_s >= self._pace.thumbnail_every_s or (is_news and since_s >= THUMBNAIL_GAP_S)
        if is_due and reading.sighting and self.may_spend(self._thumbnails):
            post = self._post(Leaf.THUMBNAIL, reading.sighting.thumbnail_jpeg, gist=gist)
            yield _paid(post, self._thumbnails)

    def _ends_safe(self, leaf: Leaf, reading: Reading) -> bool:
        """That is said at once, whatever it costs."""
        return self._last[leaf].verdict is Verdict.SAFE and reading.verdict is not Verdict.SAFE

    def _since_s(self, leaf: Leaf) -> float:
        return self._now_s - self._last[leaf].sent_s

    def _post(
        self, leaf: Leaf, payload: bytes, verdict: Verdict | None = None, gist: object = None
    ) -> Post:
        now_s, receipt_s = self._now_s, self._last[leaf].receipt_s
        receipt_every_s = SLOW_PULSE_S if leaf is Leaf.PULSE else RECEIPT_EVERY_S
        wants_receipt = now_s - receipt_s >= receipt_every_s
        self._last[leaf] = _Last(now_s, now_s if wants_receipt else receipt_s, verdict, gist)
        return Post(leaf, payload, wants_receipt)


def _paid(post: Post, allowance: Allowance) -> Post:
    size = len(post.payload) + TOPIC_BYTES
    allowance.spend(bytes_on_the_wire(size, has_receipt=post.wants_receipt))
    return post
