"""The verdict for a heading that is not the set one.

The live check looks hardest along the set heading, and only glances to the sides. So another is
clear only if the glances have shown it clear for the whole clear spell, and the newest frame also
passes a full check with the corridor turned that way.
"""

import threading
from collections import deque
from dataclasses import replace

import numpy as np

from core.clock import now_s
from core.live.clear_spell import LIFETIME_S
from core.live.current_verdict import Reading, Sighting
from core.live.engine import Engine
from core.live.look_ahead import Forecast
from core.live.over_time import SecondOpinion
from core.obstacles import Heading
from core.reasons import Reason
from core.result import CheckResult
from core.rules import CORRIDOR_LIMITS
from core.view.framing import Framing
from core.vision.findings import covered_by

SAME_DEG = 0.05  # Rounding in a launcher's numbers.
FORESHORE_REACH = 1.25  # A shore is uneven: to the side it may reach this many times as far.


class OtherHeadings:
    def __init__(self, engine: Engine, second_opinion: SecondOpinion | None = None) -> None:
        self._engine, self._second_opinion = engine, second_opinion
        self._glances: deque[tuple[float, list[Heading]]] = deque()  # Of the last clear spell.
        self._lock = threading.Lock()  # Over `_glances`.
        self._checking = threading.Lock()  # Many requests must not crowd out the live check.

    def start(self) -> None:
        self._engine.listeners.append(self._note)

    def stop(self) -> None:
        self._engine.listeners.remove(self._note)

    def _note(self) -> None:
        reading = self._engine.read()
        with self._lock:
            glances, sighting = self._glances, reading.sighting
            if sighting is None or not sighting.has_seen_motion:
                glances.clear()
                return
            arrived_s = sighting.frame.arrived_s
            if glances and arrived_s - glances[-1][0] > LIFETIME_S:
                glances.clear()
            glances.append((arrived_s, reading.headings))
            while len(glances) > 1 and arrived_s - glances[1][0] >= reading.settings.clear_spell_s:
                glances.popleft()

    def read(self, heading_deg: float | None) -> Reading:
        """As `Engine.read`, for that heading. None is the set one."""
        reading = self._engine.read()
        corridor = reading.settings.corridor
        if heading_deg is None or (corridor and abs(heading_deg - corridor.heading_deg) < SAME_DEG):
            return reading
        least_deg, most_deg = CORRIDOR_LIMITS["heading_deg"]
        if corridor is None or not least_deg <= heading_deg <= most_deg:
            return _held(reading, Reason.HEADING_NOT_WATCHED)
        with self._checking:
            reading, read_s = self._engine.read(), now_s()
            turned = self._turned(reading, heading_deg)
        # The frame has aged meanwhile, and the next ones may have shown something.
        age_s = None if reading.frame_age_s is None else reading.frame_age_s + now_s() - read_s
        turned, newest = replace(turned, frame_age_s=age_s), self._engine.read()
        if turned.reasons:
            return turned
        if not turned.valid_for_s or newest.settings is not reading.settings:
            return replace(turned, reasons=(Reason.STALE,))
        return replace(turned, reasons=self._reasons_over_time(newest, heading_deg))

    def _turned(self, reading: Reading, heading_deg: float) -> Reading:
        settings, sighting = reading.settings, reading.sighting
        if sighting is None or settings.corridor is None or _faults(reading):
            return _held(reading, None if _faults(reading) else Reason.HEADING_NOT_WATCHED)
        rules = replace(settings, corridor=replace(settings.corridor, heading_deg=heading_deg))
        result = self._engine.checker.check_by(sighting.frame.rgb, rules, self._engine.survey)
        if not _is_watched(result, sighting.result.inspection.framing):
            return _held(reading, Reason.HEADING_NOT_WATCHED)
        reasons, opinion = tuple(result.reasons), self._second_opinion
        if not reasons and settings.second_opinion and opinion and opinion(result.inspection):
            reasons = (Reason.DEPTH_OBJECTS,)
        seen = Sighting(sighting.frame, replace(result, headings=reading.headings), Forecast())
        return replace(reading, reasons=reasons, sighting=seen)

    def _reasons_over_time(self, reading: Reading, heading_deg: float) -> tuple[Reason, ...]:
        sighting = reading.sighting
        if sighting is None or _faults(reading):
            return _faults(reading) or (Reason.STALE,)
        geometry, corridor = sighting.result.inspection.geometry, reading.settings.corridor
        if geometry is None or corridor is None:
            return (Reason.HEADING_NOT_WATCHED,)
        # Glances are counted from where the camera points now, which may have drifted a little.
        seen_deg = heading_deg + geometry.corridor.heading_deg - corridor.heading_deg
        if any(abs(each - seen_deg) < 1 for each in sighting.forecast.threatened_headings):
            return (Reason.APPROACHING,)
        if not _is_clear(reading.headings, seen_deg):
            return (Reason.WEAK_EVIDENCE,)
        with self._lock:
            glances = list(self._glances)
        has_lasted = glances and glances[-1][0] - glances[0][0] >= reading.settings.clear_spell_s
        is_confirmed = has_lasted and all(_is_clear(seen, seen_deg) for _, seen in glances)
        return () if is_confirmed else (Reason.CLEARING,)


def _faults(reading: Reading) -> tuple[Reason, ...]:
    """The reasons that hold every heading."""
    return tuple(r for r in reading.reasons if not r.meaning.knows_other_headings)


def _held(reading: Reading, reason: Reason | None) -> Reading:
    """Without what is about the set heading alone."""
    sighting = reading.sighting and replace(reading.sighting, forecast=Forecast())
    return replace(reading, reasons=(*filter(None, [reason]), *_faults(reading)), sighting=sighting)


def _is_clear(headings: list[Heading], degrees: float) -> bool:
    """The whole degrees on both sides of it must be."""
    near = [each.clear for each in headings if abs(each.heading_deg - degrees) < 1]
    return bool(near) and all(near)


def _is_watched(turned: CheckResult, as_set: Framing) -> bool:
    """A person has accepted the zones and scenery of the set heading, and of no other."""
    framing = turned.inspection.framing
    hidden = framing.way & framing.unwatched & ~as_set.way
    in_zones = hidden & covered_by(framing.rules.ignore, hidden.shape)
    is_hidden = in_zones.any() or hidden[: _foreshore_row(as_set)].any()
    return not is_hidden and Reason.CORRIDOR_OUT_OF_VIEW not in turned.reasons


def _foreshore_row(framing: Framing) -> int:
    """The row of cells under which scenery is only the land that every heading starts over."""
    has_scenery = np.asarray((framing.way & framing.unwatched).any(axis=1))
    geometry, rows = framing.geometry, len(has_scenery)
    if geometry is None or not has_scenery[-1]:
        return rows
    shore_y = float(np.flatnonzero(~has_scenery).max(initial=0)) / rows
    horizon = geometry.corridor.horizon
    reach_y = horizon + (shore_y - horizon) / FORESHORE_REACH
    # A mast on the shore rises far up the picture, and must not excuse a pier as far out.
    half_way_y = geometry.camera.project([(0, geometry.corridor.length_m / 2, 0)])[0, 1]
    return round(rows * float(max(0, reach_y, half_way_y)))
