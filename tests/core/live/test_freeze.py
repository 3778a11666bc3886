from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from core import Window
from core.camera.video import read_video
from core.live.freeze import FreezeWatch
from core.photos import fit_within, resize
from core.rules import Rules
from core.vision.evidence import Evidence
from data.simulator.render import Renderer
from data.simulator.scene import Scene, Weather
from tests.videos import encode

FPS = 10


@pytest.fixture(scope="module")
def moving():
    renderer = Renderer(Scene(0, far_land=False), width_px=960)
    return [renderer.render(n / FPS).rgb for n in range(50)]


def watched(checker, frames, window=None):
    """For each frame: whether it is frozen, and whether it could be safe. One look serves all."""
    seen, watch, states = checker.inspect(frames[0], Rules(window=window)), FreezeWatch(), []
    for number, rgb in enumerate(frames):
        small = resize(rgb, seen.evidence.shape_hw[::-1])
        evidence = Evidence(small, seen.evidence.logits, seen.evidence.odds, seen.evidence.marked)
        watch.see(replace(seen, evidence=evidence), number / FPS)
        states.append((watch.is_frozen, watch.has_seen_motion and not watch.is_frozen))
    return np.array(states).T


def with_noise(rgb, sigma, count):
    rng = np.random.default_rng(0)
    noises = (rng.standard_normal((*rgb.shape[:2], 1), "f") * sigma for _ in range(count))
    return [(rgb + noise + 0.5).clip(0, 255).astype(np.uint8) for noise in noises]


@pytest.mark.parametrize("sigma", [0, 0.5, 3])
def test_a_still_with_noise_and_a_running_clock_is_frozen_and_never_safe(checker, sea, sigma):
    frames = with_noise(sea, sigma, 20)
    for number, rgb in enumerate(frames):
        rgb[10:25, 400:420] = 12 * number
    is_frozen, may_be_safe = watched(checker, frames)
    assert is_frozen[13:].all()
    assert not may_be_safe.any()


@pytest.mark.slow
@pytest.mark.parametrize("moving_frames", [0, 20], ids=["from the start", "midway"])
def test_a_still_behind_a_constant_rate_encoder_is_frozen(checker, moving, tmp_path, moving_frames):
    frames = moving[:moving_frames] + [moving[moving_frames]] * 100
    decoded = [rgb for _, rgb in read_video(encode(tmp_path / "a.mkv", frames, fps=FPS))]
    assert not watched(checker, decoded)[1][moving_frames + 20 :].any()


def test_a_camera_that_sticks_on_a_frame_is_frozen_within_a_second(checker, moving):
    is_frozen, _ = watched(checker, moving[:20] + [moving[20]] * 20)
    assert not is_frozen[:27].any()
    assert is_frozen[28:].all()


@pytest.mark.parametrize("length", [2, 3, 15])
def test_a_loop_is_frozen(checker, moving, length):
    assert watched(checker, (moving[:length] * 20)[:40])[0][20:].all()


def test_each_frame_twice_is_fine_and_motion_thaws_a_frozen_picture(checker, moving):
    twice = [rgb for rgb in moving[:30:2] for _ in range(2)]
    assert watched(checker, twice)[1][9:].all()
    assert watched(checker, twice[1:])[1][9:].all()
    is_frozen, _ = watched(checker, moving[:1] * 20 + moving[1:30])
    assert (is_frozen[19], is_frozen[25], is_frozen[35]) == (True, True, False)


def test_water_is_not_frozen_after_a_large_hull_has_crossed(checker, moving):
    frames = [rgb.copy() for rgb in moving]
    for number, rgb in enumerate(frames[15:30]):
        rgb[300:, 200 + 20 * number : 400 + 20 * number] = 235
    assert not watched(checker, frames)[0].any()


def test_water_is_not_frozen_between_spells_of_poor_pictures(checker, moving):
    noise = np.random.default_rng(0).integers(0, 255, moving[0].shape, np.uint8)
    poor, watch = checker.inspect(noise, Rules()), FreezeWatch()
    for number in range(0, 50, 2):
        is_poor = number < 4 or 20 <= number < 30
        watch.see(poor if is_poor else checker.inspect(moving[number], Rules()), number / FPS)
        assert not watch.is_frozen
    assert watch.has_seen_motion


def test_glassy_water_is_not_frozen(checker):
    renderer = Renderer(Scene(0, Weather(waves=0.05), far_land=False), width_px=960)
    assert watched(checker, [renderer.render(n / FPS).rgb for n in range(30)])[1][9:].all()


@pytest.mark.parametrize("bits", ["500k", "2M", "8M"])
@pytest.mark.parametrize(
    ("clip", "step", "window"),
    [
        ("beach", 3, "0.25,0.33,0.7,0.55"),
        ("bay", 1, "0.02,0.28,0.4,0.55"),
        ("resort", 1, "0.02,0.5,0.4,0.66"),
    ],
)
def test_real_water_is_never_frozen(checker, shared, tmp_path, clip, step, window, bits):
    frames = islice(read_video(shared / f"clips/{clip}.mp4"), 0, 90 * step, step)
    path = encode(
        tmp_path / "a.mkv", (fit_within(rgb, 1280) for _, rgb in frames), fps=FPS, bits=bits
    )
    decoded = [rgb for _, rgb in read_video(path)]
    assert not watched(checker, decoded, Window.parse(window))[0].any()
