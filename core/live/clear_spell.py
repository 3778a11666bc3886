"""The clear spell and expiry, as a state machine. It has no clock and does no I/O."""

from collections.abc import Sequence

from core.reasons import Reason

LIFETIME_S = 1.0


class Monitor:
    """Safe needs a fresh clear frame that ends an unbroken clear spell."""

    def __init__(self, clear_spell_s: float) -> None:
        self.clear_spell_s = clear_spell_s
        self.taken_s: float | None = None
        self._reasons: tuple[Reason, ...] = (Reason.STARTING,)
        self._is_interrupted = True
        self._has_seen_motion = False
        self._clear_since_s: float | None = None

    def observe(
        self, taken_s: float, reasons: Sequence[Reason] = (), *, has_seen_motion: bool = True
    ) -> None:
        """`taken_s` is when the frame arrived, less the delay that is known."""
        self._has_seen_motion = has_seen_motion
        gap_s = float("inf") if self.taken_s is None else taken_s - self.taken_s
        self.taken_s, self._reasons = taken_s, tuple(reasons)
        self._is_interrupted = False
        if reasons:
            self._clear_since_s = None
        elif self._clear_since_s is None or gap_s > LIFETIME_S:
            self._clear_since_s = taken_s

    def interrupt(self, reason: Reason) -> None:
        """Something other than a frame has gone wrong, or changed."""
        self._reasons, self._is_interrupted, self._clear_since_s = (reason,), True, None

    def reasons(self, now_s: float) -> tuple[Reason, ...]:
        if self._is_interrupted or self.taken_s is None:
            return self._reasons
        if not 0 <= now_s - self.taken_s <= LIFETIME_S:
            return (Reason.STALE,)
        if self._clear_since_s is None:
            return self._reasons
        is_confirmed = max(0, self.taken_s - self._clear_since_s) >= self.clear_spell_s
        return () if is_confirmed and self._has_seen_motion else (Reason.CLEARING,)
