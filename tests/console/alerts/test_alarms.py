"""Days of a tower's life in simulated time, with the default patience."""

import random
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from console.alerts.alarms import Alarms, End, Start
from console.alerts.contacts import Contacts
from console.alerts.faults import Fault, Sample
from core.reasons import Reason
from core.site.sun import Position, is_sun_up

GOTHENBURG = Position(latitude_deg=57.67, longitude_deg=11.85)
MINUTE, HOUR, DAY = 60, 3600, 86_400
MARCH_NOON = datetime(2026, 3, 20, 11, tzinfo=UTC).timestamp()


def seeing(*reasons, **more):
    return Sample(reasons=reasons, is_checking=True, **more)


def blind(reason):
    return Sample(reasons=(reason,), is_checking=False)


def clear_weather(moment, chance):
    """Boats by day, poor pictures at dusk, and darkness with harbour lights at night."""
    if not is_sun_up(GOTHENBURG, moment, above_deg=-7):
        return chance.choice([seeing(Reason.TOO_DARK), seeing(Reason.OBSTACLE, Reason.TOO_DARK)])
    if not is_sun_up(GOTHENBURG, moment, above_deg=-4):
        return seeing(chance.choice([Reason.TOO_DARK, Reason.MISTED, Reason.GLARE]))
    if moment % 900 < 120:
        passing = [Reason.APPROACHING, Reason.OBSTACLE, Reason.WEAK_EVIDENCE, Reason.CLEARING]
        return seeing(chance.choice(passing))
    if moment % (5 * HOUR) < 20:
        return blind(chance.choice([Reason.CAMERA_LOST, Reason.STALE]))
    return seeing()


def live_through(seconds, fault=None, *, position=GOTHENBURG, start=MARCH_NOON, step_s=5):
    """`fault` takes the seconds gone and the clear weather's sample, and gives the true one."""
    alarms, chance, patience = Alarms(), random.Random(0), Contacts().patience
    for gone_s in range(0, seconds, step_s):
        sample = clear_weather(start + gone_s, chance)
        yield from alarms.step(
            fault(gone_s, sample) if fault else sample,
            moment=start + gone_s,
            elapsed_s=step_s,
            position=position,
            patience=patience,
        )


def unless_dark(*reasons):
    return lambda _, usual: usual if Reason.TOO_DARK in usual.reasons else seeing(*reasons)


FAULTS = {
    "lost": (
        Fault.CAMERA_LOST,
        lambda s, _: blind(Reason.CAMERA_HUNG if s % 60 < 15 else Reason.CAMERA_LOST),
    ),
    "a loose cable": (
        Fault.CAMERA_LOST,
        lambda s, usual: usual if s % 100 < 15 else blind(Reason.CAMERA_LOST),
    ),
    "frozen": (Fault.CAMERA_FROZEN, lambda *_: blind(Reason.FROZEN)),
    "moved": (Fault.CAMERA_MOVED, unless_dark(Reason.CAMERA_MOVED)),
    "covered": (Fault.DARK_BY_DAY, lambda *_: seeing(Reason.TOO_DARK)),
    "disk": (Fault.DISK_FULL, lambda _, usual: seeing(*usual.reasons, disk_trouble="Full.")),
    "fog": (Fault.NO_ANSWER, unless_dark(Reason.FOG)),
    "lagging": (Fault.NO_ANSWER, lambda *_: blind(Reason.LAGGING)),
}


def lasting(name, seconds):
    return lambda s, usual: FAULTS[name][1](s, usual) if s < seconds else usual


@pytest.mark.parametrize("name", FAULTS)
@pytest.mark.parametrize("hours", [1, 22], ids=["for an hour", "over a night"])
def test_a_fault_starts_once_and_ends_once(name, hours):
    start, end = live_through((hours + 1) * HOUR, lasting(name, hours * HOUR))
    assert start.fault is FAULTS[name][0]
    assert end.start == start
    assert start.since - MARCH_NOON < MINUTE
    assert abs(end.until - MARCH_NOON - hours * HOUR) < 3 * MINUTE


@pytest.mark.parametrize("position", [GOTHENBURG, None])
@pytest.mark.parametrize("month", [3, 6, 12])
def test_clear_days_and_nights_give_none(position, month):
    start = datetime(2026, month, 18, tzinfo=UTC).timestamp()
    assert list(live_through(3 * DAY, position=position, start=start, step_s=10)) == []


def test_a_camera_lost_at_night_is_told_at_once():
    changes = live_through(2 * MINUTE, lasting("lost", DAY), start=MARCH_NOON + 12 * HOUR)
    assert [change.fault for change in changes] == [Fault.CAMERA_LOST]


@pytest.mark.parametrize("now_and_then", [seeing(), seeing(Reason.GLARE, is_aim_proven=True)])
def test_a_fault_ends_although_most_pictures_are_poor(now_and_then):
    def drops_on_the_lens(gone_s, _):
        if gone_s < 5 * MINUTE:
            return seeing(Reason.CAMERA_MOVED)
        return seeing(Reason.VIEW_HIDDEN) if gone_s % 20 else now_and_then

    assert list(map(type, live_through(10 * MINUTE, drops_on_the_lens))) == [Start, End]


def test_without_a_position_a_covered_lens_is_told_after_a_day():
    start, end = live_through(50 * HOUR, lasting("covered", 48 * HOUR), position=None, step_s=20)
    assert start.fault is Fault.DARK_BY_DAY
    assert start.since - MARCH_NOON == pytest.approx(DAY, abs=MINUTE)
    assert isinstance(end, End)


@given(st.lists(st.tuples(st.sampled_from(list(Reason)), st.booleans(), st.integers(1, 2000))))
def test_starts_and_ends_take_turns(steps):
    alarms, on = Alarms(), set()
    for reason, is_checking, seconds in steps:
        for change in alarms.step(
            Sample(reasons=(reason,), is_checking=is_checking),
            moment=MARCH_NOON,
            elapsed_s=seconds,
            position=GOTHENBURG,
            patience=Contacts().patience,
        ):
            fault = change.fault if isinstance(change, Start) else change.start.fault
            assert (fault in on) == isinstance(change, End)
            on ^= {fault}
