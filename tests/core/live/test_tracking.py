import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import Obstacle
from core.live.tracking import Tracker
from core.vision.findings import Thing

FAINT, PLAIN, NEARLY = 0.5, 5.0, -1.2


def speck(odds, x=0.5, **more):
    pixels = 35 * (odds > 0)
    box = Obstacle(left=x, top=0.6, right=x + 0.006, bottom=0.61, pixels=pixels, confidence=0.6)
    return Thing(box, odds, 35, pixels, pixels, is_veil=False, **more)


def holds(things_at, *, fps=10, seconds=8):
    """For each frame, after a clear second."""
    tracker = Tracker()
    frames = [things_at(n) if n >= 0 else [] for n in range(-fps, seconds * fps)]
    counted = [tracker.step(things, n / fps, None) for n, things in enumerate(frames)]
    return np.array([any(thing.doubtful_px for thing in things) for things in counted[fps:]])


def test_a_plain_obstacle_holds_at_once():
    assert holds(lambda n: [speck(PLAIN)]).all()


def test_a_whitecap_dies():
    assert not holds(lambda n: [speck(FAINT)] if n % 30 < 3 else []).any()


@given(st.integers(1, 30), st.floats(0, 0.1))
def test_a_faint_thing_holds_within_a_second_at_any_rate_and_speed(fps, speed):
    held = holds(lambda n: [speck(FAINT, 0.1 + speed * n / fps)], fps=fps, seconds=3)
    assert held[fps - 1 :].all()


def test_a_faint_thing_in_every_fourth_frame_holds():
    assert holds(lambda n: [] if n % 4 else [speck(FAINT)])[9:].all()


def test_a_thing_that_is_never_quite_doubtful_holds_if_it_stays():
    assert holds(lambda n: [speck(NEARLY)])[9:].all()
    assert not holds(lambda n: [] if n % 3 else [speck(NEARLY)]).any()


@pytest.mark.parametrize("frames", [5, 10, 20])
def test_a_swimmer_who_is_hidden_half_of_the_time_is_remembered(frames):
    held = holds(lambda n: [] if n // frames % 2 else [speck(PLAIN)])
    assert held[2 * frames :].all()


def test_what_has_gone_is_forgotten_and_at_once_if_it_left_by_the_edge():
    assert not holds(lambda n: [speck(PLAIN)] if n < 40 else [])[71:].any()
    assert not holds(lambda n: [speck(PLAIN, may_leave=True)] if n < 40 else [])[40:].any()


def test_doubts_that_jump_about_in_every_frame_hold():
    assert holds(lambda n: [speck(FAINT, n * 0.137 % 0.9)])[9:].all()


def test_the_first_frame_has_no_past_to_excuse_it():
    assert Tracker().step([speck(FAINT)], 0, None)
