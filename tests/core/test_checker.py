import cv2
import numpy as np
import pytest

from core import InputError, LaunchChecker, Window
from data.simulator.render import Renderer
from data.simulator.scene import Scene, random_scene
from tests.conftest import harbour


def test_open_sea_is_safe_and_a_boat_is_not(sea, boat):
    checker = LaunchChecker()
    clear, blocked = checker.check(sea), checker.check(boat)
    assert (clear.verdict, clear.reasons, clear.obstacles) == ("safe", [], [])
    assert (blocked.verdict, blocked.reasons) == ("unsafe", ["obstacle"])
    assert blocked.obstacles[0].left < 0.5 < blocked.obstacles[0].right
    assert blocked.mask.shape == boat.shape[:2]
    assert set(np.unique(blocked.mask)) <= {0, 1, 2, 4}


def test_the_threshold_means_the_same_at_any_resolution(checker):
    large = harbour(("motorboat", 0, 30), width_px=2560).render().rgb
    sizes = [(2560, 1440), (1920, 1080), (1280, 720), (640, 360)]
    counts = [
        checker.check(cv2.resize(large, s, interpolation=cv2.INTER_AREA)).obstacle_pixels
        for s in sizes
    ]
    assert max(counts) < 1.2 * min(counts)


def test_the_threshold_divides_unsafe_unsure_and_safe(checker, boat):
    found = checker.check(boat)
    limits = (found.obstacle_pixels - 1, found.obstacle_pixels, found.doubtful_pixels)
    assert [checker.check(boat, threshold=n).verdict for n in limits] == [
        "unsafe",
        "unsure",
        "safe",
    ]


def test_an_ignored_zone_hides_a_boat_but_cannot_hide_the_whole_way(checker, boat):
    assert checker.check(boat, ignore=(Window(0.35, 0.35, 0.65, 0.6),)).verdict == "safe"
    assert "nothing_watched" in checker.check(boat, ignore=(Window(0, 0, 1, 1),)).reasons


def test_a_bare_horizon_seldom_holds(checker):
    scenes = (Scene(seed, random_scene(seed).weather, far_land=False) for seed in range(50))
    verdicts = [checker.check(Renderer(s, width_px=960).render().rgb).verdict for s in scenes]
    assert verdicts.count("safe") >= 40


def test_distant_land_in_the_default_window_gives_a_hint(checker):
    island = harbour(("skerry", -10, 90), ("skerry", 8, 95)).render().rgb
    assert "--window" in checker.check(island).hint


@pytest.mark.parametrize(
    "frame", [np.zeros((9, 9)), np.zeros((9, 9, 3)), np.zeros((0, 9, 3), "B"), "a.jpg"]
)
def test_a_wrong_array_is_refused(checker, frame):
    with pytest.raises(InputError, match="frame"):
        checker.check(frame)
