from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from core import Reason
from core.live.clear_spell import Monitor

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
        self.monitor.observe(self.arrive(gap, delay))
        self.clear_frames.append(self.newest)

    @rule(reason=st.sampled_from(Reason))
    def frame_with_a_reason(self, reason):
        self.monitor.observe(self.arrive(0.05, 0), [reason])
        self.clear_frames.clear()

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
        monitor.observe(time_s)
        seen.append(monitor.reasons(time_s))
    assert seen == [("starting",), ("clearing",), ("clearing",), ()]
    assert (monitor.reasons(3), monitor.reasons(3.01)) == ((), ("stale",))
    monitor.observe(2.1, [Reason.OBSTACLE])
    assert monitor.reasons(2.1) == ("obstacle",)


def test_a_gap_between_frames_starts_the_spell_again():
    monitor = Monitor(2)
    for time_s in (0, 1, 2, 3.5):
        monitor.observe(time_s)
    assert monitor.reasons(3.5) == ("clearing",)


def test_nothing_is_safe_until_the_water_has_been_seen_to_move():
    monitor = Monitor(0)
    monitor.observe(0, has_seen_motion=False)
    assert monitor.reasons(0) == ("clearing",)
