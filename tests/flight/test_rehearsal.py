import json
from dataclasses import replace

import pytest

from core import Window
from core.site.settings import Settings
from data.simulator.scene import Scene
from flight import rehearsal
from tests.conftest import harbour


def test_no_launch_called_safe_collides(cli):
    counts = json.loads(
        cli("rehearse", "--launches", 60, "--seed", 3, "--json").stdout.splitlines()[-1]
    )
    assert counts["safe"] + counts["held"] == 60
    assert counts["collisions_when_safe"] == 0
    assert counts["safe"] >= 15
    assert counts["conclusion"].startswith("Fine")
    assert counts["collisions_when_held"] >= 3


@pytest.mark.slow
def test_a_loose_calibration_shows_as_collisions_when_safe(checker):
    short = Settings(corridor=replace(rehearsal.OWN_CORRIDOR, length_m=16, width_m=2))
    assert (
        rehearsal.tally(rehearsal.rehearse(checker, short, launches=30, seed=3))[
            "collisions_when_safe"
        ]
        > 0
    )


@pytest.mark.parametrize(
    ("thing", "hit_s"),
    [(("sailboat", -8, 40, 2.0), 4), (("sailboat", -8, 40, -2.0), None), (("kayak", 0, 40), None)],
)
def test_a_collision_is_the_same_place_at_the_same_time(thing, hit_s):
    launch = rehearsal.Launch(
        0, harbour(thing).scene, rehearsal.OWN_CORRIDOR, bearing_deg=0, climb_deg=3
    )
    assert launch.collision_s == hit_s


@pytest.mark.slow
def test_the_window_in_force_is_what_is_rehearsed(checker):
    tiny = Settings(window=Window(0.5, 0.9, 0.51, 0.92))
    flown = list(rehearsal.rehearse(checker, tiny, launches=20, seed=3))
    assert rehearsal.conclusion(flown).startswith("Too loose")


@pytest.mark.slow
def test_the_threshold_in_force_is_what_is_rehearsed(checker):
    """The look ahead does not go by the threshold, so it may still hold these launches."""

    def held_for_obstacles(**rules):
        flown = rehearsal.rehearse(checker, Settings(**rules), launches=20, seed=3)
        return {launch.number for launch in flown if "obstacle" in launch.reasons}

    assert held_for_obstacles(threshold=5000) < held_for_obstacles()


@pytest.mark.parametrize(
    ("safe", "held", "conclusion"), [(3, 2, "Too few"), (5, 80, "Too tight"), (50, 35, "Fine")]
)
def test_the_conclusion_is_in_words(safe, held, conclusion):
    def launch(scene, *reasons):
        return rehearsal.Launch(0, scene, rehearsal.OWN_CORRIDOR, 0, 3, reasons)

    empty, blocked = Scene(0), harbour(("sailboat", 0, 40)).scene
    flown = (
        [launch(empty)] * safe + [launch(empty, "fog")] * held + [launch(blocked, "obstacle")] * 15
    )
    assert rehearsal.conclusion(flown).startswith(conclusion)
