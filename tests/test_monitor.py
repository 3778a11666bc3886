from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from core import Obstacle, Reason
from core.camera.streams import LagMeter
from core.live.clear_spell import Monitor, Observation
from core.live.freeze import FlickerWatch
from core.live.over_time import Watch
from core.photos import read_photo
from core.view.aim import Aim
from data.simulator.render import Renderer
from data.simulator.scene import random_scene
from tests.conftest import harbour

SPELL_S = 0.5


class AnyOrderOfEvents(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.monitor, self.now = Monitor(SPELL_S), 0.0
        self.clear_frames = []  # Since the last thing that must end a clear spell.
        self.newest = 0.0

    def arrive(self, gap, delay):
        self.now += gap
        self.newest = max(self.newest, self.now - delay)
        return self.newest

    @rule(gap=st.sampled_from([0.05, 0.3, 0.9, 1.5]), delay=st.sampled_from([0, 0.1, 1.2]))
    def clear_frame(self, gap, delay):
        self.monitor.observe(Observation(self.arrive(gap, delay)))
        self.clear_frames.append(self.newest)

    @rule(reason=st.sampled_from(Reason))
    def frame_with_a_reason(self, reason):
        self.monitor.observe(Observation(self.arrive(0.05, 0), (reason,)))
        self.clear_frames.clear()

    @rule(gap=st.sampled_from([0.05, 0.3]))
    def flicker(self, gap):
        self.monitor.observe(Observation(self.arrive(gap, 0), (Reason.WEAK_EVIDENCE,), True))

    @rule(
        reason=st.sampled_from([Reason.CAMERA_LOST, Reason.SETTINGS_CHANGED, Reason.WORKER_CRASHED])
    )
    def fault_or_new_settings(self, reason):
        self.monitor.interrupt(reason)
        self.clear_frames.clear()

    @rule(seconds=st.floats(0, 3))
    def wait(self, seconds):
        self.now += seconds

    @invariant()
    def safe_rests_on_a_fresh_frame_and_a_whole_spell(self):
        if not self.monitor.reasons(self.now):
            assert self.now - self.clear_frames[-1] <= 1
            assert self.clear_frames[-1] - self.clear_frames[0] >= SPELL_S


TestAnyOrderOfEvents = AnyOrderOfEvents.TestCase
TestAnyOrderOfEvents.settings = settings(max_examples=200, stateful_step_count=40)


def test_it_starts_unsure_confirms_leaves_at_once_and_expires():
    monitor = Monitor(2)
    seen = [monitor.reasons(0)]
    for time_s in (0, 1, 2):
        monitor.observe(Observation(time_s))
        seen.append(monitor.reasons(time_s))
    assert seen == [("starting",), ("clearing",), ("clearing",), ()]
    assert (monitor.reasons(3), monitor.reasons(3.01)) == ((), ("stale",))
    monitor.observe(Observation(2.1, (Reason.OBSTACLE,)))
    assert monitor.reasons(2.1) == ("obstacle",)


def test_a_speck_is_passed_over_once_but_not_twice_and_a_boat_never(checker, sea, boat):
    speck = Obstacle(left=0.5, top=0.6, right=0.51, bottom=0.61, pixels=0, confidence=0.45)
    faint = replace(checker.check(sea), reasons=[Reason.WEAK_EVIDENCE], obstacles=[speck])
    watch = FlickerWatch()
    assert [watch.is_flicker(faint), watch.is_flicker(faint)] == [True, False]
    assert not FlickerWatch().is_flicker(checker.check(boat))


def test_a_frozen_picture_with_a_running_clock_is_frozen(checker, sea):
    watch = Watch()
    for tick in range(10):
        frame = sea.copy()
        frame[10:25, 400:420] = 25 * tick
        reasons = watch.step(checker.check(frame), tick / 5).observation.reasons
    assert reasons == ("frozen",)


def test_a_still_scene_with_sensor_noise_is_not_frozen(checker, sea):
    watch, rng = Watch(), np.random.default_rng(0)
    for tick in range(10):
        frame = (sea + rng.normal(0, 1, sea.shape)).clip(0, 255).astype(np.uint8)
        assert watch.step(checker.check(frame), tick / 5).observation.reasons == ()


@pytest.mark.parametrize(
    ("move", "is_knocked"),
    [
        (lambda rgb: rgb, False),
        (lambda rgb: np.vstack([rgb[30:], rgb[-30:]]), True),
        (lambda rgb: np.roll(rgb, 90, axis=1), True),
    ],
    ids=["still", "tilted", "panned"],
)
def test_a_knocked_camera_is_noticed_and_a_passing_boat_is_not(checker, move, is_knocked):
    coast = Renderer(random_scene(3, vessels=0), width_px=960)
    aim = Aim.of(checker.check(coast.render().rgb).evidence)
    coast.scene = replace(coast.scene, vessels=harbour(("sailboat", 0, 50)).scene.vessels)
    later = coast.render(5).rgb
    reasons = Watch(aim).step(checker.check(move(later)), 0).observation.reasons
    assert ("camera_moved" in reasons) == is_knocked


def test_weather_is_no_knock_on_a_real_camera(checker, shared):
    """One day's frames, as a fog bank comes and goes."""
    paths = sorted((shared / "test/headland").rglob("2019-08-18*.jpg"))[::8]
    frames = [read_photo(path, side_px=960) for path in paths]

    def aims(x, y):
        return [Aim.of(checker.check(rgb[y : y + 490, x : x + 860]).evidence) for rgb in frames]

    before = aims(0, 50)
    still, panned, tilted = (
        np.mean([a.differs_from(b) for b in now for a in before])
        for now in (before, aims(80, 50), aims(0, 0))
    )
    assert still < 0.05
    assert min(panned, tilted) > 0.7


def test_the_cameras_own_housing_does_not_excuse_a_large_tilt():
    housing = (0.75,) * 12 + (1.0,) * 48
    before, now = (Aim(0.5, (row,) * 60, (row,) * 60, housing) for row in (0.4, 0.52))
    assert before.differs_from(now)


@given(st.lists(st.floats(0, 1), min_size=180, max_size=180))
def test_no_aim_differs_from_itself(values):
    aim = Aim(0.5, tuple(values[:60]), tuple(values[60:120]), tuple(values[120:]))
    assert not aim.differs_from(aim)


def test_lag_is_measured_against_the_streams_best():
    meter = LagMeter()
    lags = [
        meter.lag_s(stamp, 100 + arrived) for stamp, arrived in ((0, 0.2), (1, 1), (2, 3), (4, 4))
    ]
    assert lags == pytest.approx([0, 0, 1, 0], abs=0.01)
