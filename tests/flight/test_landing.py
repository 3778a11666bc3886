import itertools
import json

import cv2
import numpy as np
import pytest

from core.photos import encode_jpeg, read_photo
from data.augment.pasting import laid_over, scaled_layer
from flight import landing
from flight.scenes import find_scenes, score_scenes
from tests.flight.drone_labels import OUTLINES, TAKEN_TILES


def drone_frame(shared, number):
    return read_photo(shared / f"aerial/drone/frame_{number}.jpg")


def rankable(rgb):
    """Not only the best five: any of these would be ranked in a photo with no better tile."""
    return {spot[:2] for spot in landing.survey(rgb).spots()}


def test_landing_on_held_out_scenes(shared):
    scores = score_scenes(find_scenes(shared / "aerial/scenes"))
    print(scores)
    assert scores["right"] >= 0.95 * scores["held_out"]
    assert (scores["built_up_ranked"], scores["built_up"] > 30) == (0, True)
    assert scores["fields_ranked"] >= 8


@pytest.mark.parametrize("number", range(6))
def test_no_tile_with_a_person_or_paving_can_be_ranked(shared, number):
    taken = np.array([list(row) for row in TAKEN_TILES[number].split()]) == "X"
    found = rankable(drone_frame(shared, number))
    print(f"{taken.sum()} tiles taken, {len(found)} others rankable")
    assert len(found) >= 3
    assert not [tile for tile in found if taken[tile]]


def cut_out(shared, name):
    number, outline = OUTLINES[name]
    rgb, corners = drone_frame(shared, number), np.array(outline.split(), np.int32).reshape(-1, 2)
    alpha = cv2.fillPoly(np.zeros(rgb.shape[:2], np.uint8), [corners], 255)
    left, top, width, height = cv2.boundingRect(corners)
    return np.dstack([rgb, alpha])[top : top + height, left : left + width]


def with_paste(rgb, tile, sprite, length_px, rng):
    """Anywhere in the tile, also across its edge, and saved as a camera would."""
    sprite = np.ascontiguousarray(np.rot90(sprite, rng.integers(4)))
    height, width = sprite.shape[:2]
    layer = scaled_layer(sprite, length_px * np.sqrt(min(height, width) / max(height, width)))
    tile_px, size = len(rgb) // 2, np.array(layer.shape[:2])
    centre = (np.array(tile) + rng.random(2)) * tile_px
    top, left = (centre - size / 2).clip(0, len(rgb) - size).astype(int)
    pasted, box = rgb.copy(), np.s_[top : top + size[0], left : left + size[1]]
    pasted[box] = laid_over(rgb[box], layer)
    return read_photo(encode_jpeg(pasted, quality=90))


def test_real_people_and_cars_pasted_into_held_out_fields_rule_their_tiles_out(shared):
    scenes = [s for s in find_scenes(shared / "aerial/scenes") if s.is_held_out and s.is_landing]
    photos = [read_photo(scene.path) for scene in scenes]
    fields = [(rgb, tile) for rgb in photos for tile in sorted(rankable(rgb))]
    sprites, rng = {name: cut_out(shared, name) for name in OUTLINES}, np.random.default_rng(0)
    tried, ranked = 0, []
    for (rgb, tile), name in itertools.product(fields, sprites):
        for length_px in (30, 60, 120) if name == "car" else (15, 25, 40):
            tried += 1
            if tile in rankable(with_paste(rgb, tile, sprites[name], length_px, rng)):
                ranked.append((name, length_px))
    print(f"{len(ranked)} of {tried} pastes ranked, in {len(fields)} tiles")
    assert tried > 200
    # The aim is none. One of the smallest people is still missed, as docs/flight.md says.
    assert [length_px for _, length_px in ranked] in ([], [15])


def survey_of(chances, things=(), bare=()):
    has_thing, is_overgrown = np.zeros(chances.shape, bool), np.ones(chances.shape, bool)
    for tile in things:
        has_thing[tile] = True
    for tile in bare:
        is_overgrown[tile] = False
    return landing.Survey(chances, has_thing, is_overgrown)


def test_spots_with_clear_neighbours_rank_first_and_lone_ones_not_at_all():
    chances = np.full((5, 7), 0.1, np.float32)
    chances[1:4, 1:4], chances[0, 6], chances[4, 6] = 0.8, 0.99, 0.6
    found = survey_of(chances)
    assert found.ranked()[0][:2] == (2, 2)
    assert (0, 6) not in [spot[:2] for spot in found.spots()]
    assert [found.colour(*at) for at in ((0, 6), (4, 6), (0, 0))] == ["green", "blue", "red"]


def test_a_thing_or_bare_ground_rules_a_tile_out_and_a_thing_lowers_its_neighbours():
    found = survey_of(np.full((3, 7), 0.99, np.float32), things=[(1, 1)], bare=[(0, 6)])
    order = [spot[:2] for spot in found.spots()]
    assert (found.colour(1, 1), found.colour(0, 6)) == ("red", "blue")
    assert not {(1, 1), (0, 6)} & set(order)
    assert order.index((1, 2)) > order.index((0, 4))


@pytest.mark.parametrize("colour", [(128, 128, 130), (205, 190, 165), (125, 60, 70), (60, 62, 66)])
def test_plain_paving_that_fills_the_photo_is_not_ranked(colour):
    grain = np.random.default_rng(0).normal(0, 3, (540, 720, 1))
    assert not rankable((grain + colour).astype(np.uint8))


def test_the_landing_command_finds_the_grass(cli, shared, tmp_path):
    grass = drone_frame(shared, 3)[700:1060, 700:1060]
    houses = read_photo(shared / "aerial/scenes/houses_001.jpg")[:360, :360]
    (tmp_path / "down.jpg").write_bytes(encode_jpeg(np.hstack([houses, grass])))
    answer = json.loads(cli("landing", "down.jpg", "--json").stdout)
    assert len(answer["tiles"]) == 8
    assert answer["best"]
    assert all(spot["x"] > 0.5 for spot in answer["best"])
