import json

import numpy as np

from core.photos import encode_jpeg, read_photo
from flight import landing
from flight.runtime import load
from flight.scenes import find_scenes, score_scenes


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
