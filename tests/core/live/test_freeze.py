import numpy as np

from core.live.over_time import Watch
from core.rules import Rules


def test_a_frozen_picture_with_a_running_clock_is_frozen(checker, sea):
    watch = Watch()
    for tick in range(10):
        frame = sea.copy()
        frame[10:25, 400:420] = 25 * tick
        reasons = watch.step(checker.inspect(frame, Rules()), tick / 5).result.reasons
    assert reasons == ["frozen"]


def test_a_still_scene_with_sensor_noise_is_not_frozen(checker, sea):
    watch, rng = Watch(), np.random.default_rng(0)
    for tick in range(10):
        frame = (sea + rng.normal(0, 1, sea.shape)).clip(0, 255).astype(np.uint8)
        assert watch.step(checker.inspect(frame, Rules()), tick / 5).result.reasons == []
