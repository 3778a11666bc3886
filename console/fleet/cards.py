"""What a site's card may say, given the last word from it."""

from dataclasses import dataclass

from console.fleet.pacing import SLOW_PULSE_S
from console.fleet.topics import Pulse
from core.clock import now_s
from core.live.clear_spell import LIFETIME_S
from core.reasons import MEANINGS, Verdict

CLOCK_TOLERANCE_S = 0.25
# A page that has listened for this long has heard every console, and so any two with one name.
ROLL_CALL_S = SLOW_PULSE_S + LIFETIME_S
WAS_CLEAR = "was_clear"  # It was safe when the pulse left, which says nothing of now.
UNKNOWN = "unknown"
_ADVICE = {str(reason): meaning.advice for reason, meaning in MEANINGS.items()}


@dataclass(frozen=True)
class Heard:
    pulse: Pulse
    heard_s: float
    delay_s: float  # By the sender's clock and ours.


@dataclass(frozen=True)
class Card:
    verdict: str
    advice: str
    age_s: float | None = None
    valid_for_s: float = 0.0
    live: bool = False


def card_of(heard: Heard | None, *, has_twin: bool, listened_s: float) -> Card:
    if has_twin:
        return Card(UNKNOWN, "Two consoles use this name. Rename one of them, in its Set up.")
    is_roll_call = listened_s < ROLL_CALL_S
    if heard is None:
        return Card(UNKNOWN, "Waiting for its word." if is_roll_call else "No word from this site.")
    pulse, silent_s = heard.pulse, now_s() - heard.heard_s
    if heard.delay_s < -CLOCK_TOLERANCE_S:
        return Card(UNKNOWN, "Its clock is ahead of this computer's. Set both by NTP.")
    age_s = silent_s + max(0.0, heard.delay_s)
    is_slow = pulse.next_in_s >= LIFETIME_S
    # The sender says how long it holds, but never for longer than our own limits.
    lifetime_s = ROLL_CALL_S if is_slow else min(pulse.valid_for_s, LIFETIME_S)
    if age_s >= lifetime_s:
        is_late = silent_s < lifetime_s / 2
        advice = "Late. Check its link and its clock." if is_late else "No word from this site."
        return Card(UNKNOWN, advice, round(silent_s))
    verdict: str = pulse.verdict
    advice = " ".join(_ADVICE[reason] for reason in pulse.reasons if reason in _ADVICE)
    if verdict == Verdict.SAFE and (is_slow or is_roll_call):
        verdict, advice = WAS_CLEAR, "It is working. Only its own console knows the way just now."
    return Card(verdict, advice, round(age_s, 1), round(lifetime_s - age_s, 3), pulse.live)
