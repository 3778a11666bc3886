import json
from dataclasses import replace

import pytest

from core.site.settings import Settings
from flight import rehearsal
from tests.conftest import harbour


def test_no_launch_called_safe_collides(cli):
    counts = json.loads(
        cli("rehearse", "--launches", 60, "--seed", 3, "--json").stdout.splitlines()[-1]
    )
    assert counts["safe"] + counts["held"] == 60
    assert counts["collisions_when_safe"] == 0
    assert counts["safe"] >= 15
    assert counts["collisions_when_held"] >= 3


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
