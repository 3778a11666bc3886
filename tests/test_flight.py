import json
from dataclasses import replace

import numpy as np
import pytest

from core.photos import encode_jpeg, read_photo
from core.site.settings import Settings
from data.simulator.render import View
from flight import depth, landing, rehearsal
from flight.harbour import FLIGHT_M, Harbour, fly, scripted_turn
from flight.pilots import SectionPilot, pilot_makers
from flight.recordings import record
from flight.runtime import load
from flight.scenes import find_scenes, score_scenes
from flight.second_opinion import depth_objects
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


def test_depth_scores():
    scores = depth.depth_scores(np.array([10.0, 13]), np.array([10.0, 10]))
    assert list(scores.values()) == pytest.approx([4.5**0.5, 0.15, 0.5, 1, 1], abs=1e-4)


def test_the_fast_generator_is_within_a_fifth_of_the_unet():
    seen = record(range(2000, 2006))
    pictures, truth = (
        seen.squares(np.arange(len(seen.frames))),
        depth.decode(seen.depths.astype("f")),
    )
    fast, unet = (
        depth.depth_scores(depth.decode(load(name)(pictures)[:, 0]), truth)["relative_error"]
        for name in depth.GENERATORS
    )
    assert fast < 1.2 * unet < 0.15


def test_the_second_opinion_sees_a_near_boat(checker, sea):
    assert not depth_objects(checker.check(sea))
    assert depth_objects(checker.check(harbour(("motorboat", 0, 15)).render().rgb))


@pytest.mark.parametrize(("wall", "sign"), [(np.s_[:0], 0), (np.s_[:90], 1), (np.s_[70:], -1)])
def test_sections_steer_away_from_a_wall(wall, sign):
    depth_m = np.full((120, 160), 100.0)
    depth_m[:, wall] = 8
    assert np.sign(SectionPilot(lambda view: view.depth_m)(View(None, None, depth_m))) == sign


def test_the_scripted_expert_gets_through():
    for seed in range(10):
        flight = Harbour(seed)
        while flight.flown_m < FLIGHT_M:
            assert not flight.step(scripted_turn(flight))


def test_a_camera_pilot_collides_far_less_than_flying_straight():
    makers = pilot_makers()
    straight, camera = (
        sum(fly(seed, makers[name]()).collided for seed in range(3000, 3012))
        for name in ("straight", "sections, depth-fast")
    )
    assert camera <= straight / 5
    assert straight >= 6


def test_landing_on_held_out_scenes(shared):
    scores = score_scenes(load("landing"), find_scenes(shared / "aerial/scenes"))
    assert scores["right"] >= 0.95 * scores["held_out"]
    assert (scores["built_up_ranked"], scores["built_up"] > 30) == (0, True)


def test_spots_with_clear_neighbours_rank_first_and_lone_ones_not_at_all():
    chances = np.full((5, 7), 0.1, np.float32)
    chances[1:4, 1:4], chances[0, 6], chances[4, 6] = 0.8, 0.99, 0.6
    found = landing.Survey(chances)
    assert found.ranked()[0][:2] == (2, 2)
    assert (0, 6) not in [spot[:2] for spot in found.ranked()]
    assert [found.colour(*at) for at in ((0, 6), (4, 6), (0, 0))] == ["green", "blue", "red"]


def test_the_landing_command_finds_the_grass(cli, shared, tmp_path):
    grass, houses = (
        read_photo(shared / f"aerial/scenes/{name}_001.jpg")[:360, :360]
        for name in ("grass", "houses")
    )
    (tmp_path / "down.jpg").write_bytes(encode_jpeg(np.hstack([houses, grass])))
    answer = json.loads(cli("landing", "down.jpg", "--json").stdout)
    assert len(answer["tiles"]) == 8
    assert answer["best"]
    assert all(spot["x"] > 0.5 for spot in answer["best"])


def test_each_flight_model_retrains_with_one_command(cli, home, tmp_path, sea):
    for name, picture in (("yes", sea[..., ::-1]), ("no", sea)):
        (tmp_path / name).mkdir()
        for number in range(4):
            (tmp_path / name / f"{number}.jpg").write_bytes(encode_jpeg(picture))
    for command in (
        "train-depth --harbours 1 --steps 2",
        "train-depth --harbours 1 --steps 2 --loss thesis",
        "train-pilots --harbours 1 --steps 2",
        "train-landing --landing yes --not-landing no --steps 2",
        "compare --flights 1",
    ):
        done = cli("flight", *command.split())
        assert done.returncode == 0, done.stderr
    assert len(list(home.flight.glob("*.onnx"))) == 6
    assert len(json.loads((home.flight / "trials.json").read_text())["pilots"]) == 7
