"""When a fault starts and when it ends, as a state machine. It has no clock and does no I/O."""

from collections.abc import Mapping
from dataclasses import dataclass

from console.alerts.faults import Fault, Sample, cause, evidence
from core.reasons import Reason
from core.site.sun import Position, is_night, is_sun_up

DAY_S = 86_400
BROAD_DAYLIGHT_DEG = 3.0  # Under heavy cloud, a lower sun may leave a good camera in the dark.
# A fault is over when it has been gone for this share of the time that it took to start.
END_SHARE = 0.5
LONGEST_END_S = 300.0
CAMERA_FAULTS = set(Fault) - {Fault.DISK_FULL, Fault.NO_ANSWER}


@dataclass(frozen=True, kw_only=True)
class Patience:
    """How long a fault must last before anyone is told."""

    fault_s: float
    no_answer_s: float


@dataclass(frozen=True)
class Start:
    fault: Fault
    since: float  # Unix seconds.
    cause: str


@dataclass(frozen=True)
class End:
    start: Start
    until: float


class Alarms:
    """Each fault has a timer, and starts or ends when that is full.

    The timer counts up while what is seen differs from what was last told, and down while it
    agrees. So a fault that flickers is one fault, and brief ones never add up to one.
    """

    def __init__(self, on: Mapping[Fault, Start] | None = None) -> None:
        self.on = dict(on or {})
        self._doubt_s = dict.fromkeys(Fault, 0.0)
        self._doubted_since = dict.fromkeys(Fault, 0.0)
        self._dark_s = 0.0

    def step(
        self,
        sample: Sample,
        *,
        moment: float,
        elapsed_s: float,
        position: Position | None,
        patience: Patience,
    ) -> list[Start | End]:
        """`moment` is in Unix seconds, and `elapsed_s` is the time since the last step."""
        changes = []
        for fault, is_there in self._weigh(sample, moment, elapsed_s, position).items():
            is_on = fault in self.on
            if is_there is None and is_on:
                continue  # The timer waits, so good pictures between poor ones can end a fault.
            if is_there is None or is_there == is_on:
                self._doubt_s[fault] = max(0.0, self._doubt_s[fault] - elapsed_s)
                continue
            if self._doubt_s[fault] == 0:
                self._doubted_since[fault] = moment
            self._doubt_s[fault] += elapsed_s
            start_s = patience.no_answer_s if fault is Fault.NO_ANSWER else patience.fault_s
            needed_s = min(start_s * END_SHARE, LONGEST_END_S) if is_on else start_s
            if self._doubt_s[fault] >= needed_s:
                changes.append(self._switch(fault, sample))
        return changes

    def _weigh(
        self, sample: Sample, moment: float, elapsed_s: float, position: Position | None
    ) -> dict[Fault, bool | None]:
        looks_dark = Reason.TOO_DARK in sample.reasons
        if sample.is_checking:
            self._dark_s = self._dark_s + elapsed_s if looks_dark else 0.0
        if position:
            must_be_light = is_sun_up(position, moment, above_deg=BROAD_DAYLIGHT_DEG)
            is_dusk_or_night = not must_be_light
        else:
            must_be_light = self._dark_s > DAY_S
            is_dusk_or_night = is_night(None, moment, looks_dark=looks_dark)
        seen = evidence(sample, is_night=is_dusk_or_night, must_be_light=must_be_light)
        # A fault of the camera has its own message, which says why there is no answer.
        if CAMERA_FAULTS & self.on.keys():
            seen[Fault.NO_ANSWER] = None
        return seen

    def _switch(self, fault: Fault, sample: Sample) -> Start | End:
        self._doubt_s[fault] = 0.0
        since = self._doubted_since[fault]
        if start := self.on.pop(fault, None):
            return End(start, until=since)
        self.on[fault] = Start(fault, since, cause(fault, sample))
        return self.on[fault]
