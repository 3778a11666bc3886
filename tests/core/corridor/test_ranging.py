import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from core import Corridor, Window
from core.corridor.geometry import Geometry
from core.corridor.ranging import in_corridor
from core.vision.evidence import Evidence
from core.vision.findings import covered_by
from data.simulator import shapes
from data.simulator.render import Renderer
from data.simulator.scene import Vessel, random_scene
from tests.conftest import harbour

CORRIDOR = Corridor(camera_height_m=3, fov_deg=62, horizon=0.42)


@pytest.mark.parametrize(
    ("kind", "y_m"), [("motorboat", 20), ("sailboat", 45), ("kayak", 60), ("buoy", 74)]
)
def test_ranges_through_the_real_model(checker, kind, y_m):
    result = checker.check(harbour((kind, 3, y_m), width_px=1920).render().rgb, corridor=CORRIDOR)
    nearest = result.obstacles[0]
    assert result.verdict == "unsafe"
    assert nearest.range_m == pytest.approx(y_m, rel=0.1)
    assert nearest.range_min_m < y_m < nearest.range_max_m
    assert nearest.bearing_deg == pytest.approx(math.degrees(3 / y_m), abs=1.5)


def test_land_and_ships_beyond_or_beside_do_not_block(checker):
    renderer = harbour(("sailboat", 0, 160), ("skerry", 10, 260), ("motorboat", 24, 50))
    result = checker.check(renderer.render().rgb, corridor=CORRIDOR)
    assert result.verdict == "safe"
    assert len(result.obstacles) >= 2


def painted(*polygons, blur_px=0.3):
    """Evidence that shows exactly these obstacles, given in pixels of a 960 x 540 frame."""
    classes = np.full((540, 960), 1, np.uint8)
    classes[:227] = 2
    for polygon in polygons:
        cv2.fillPoly(classes, [np.array(polygon)], 0)
    logits = cv2.resize(
        np.eye(4, dtype="f")[classes] * 10, (240, 135), interpolation=cv2.INTER_AREA
    )
    rgb = cv2.merge([classes * 100] * 3)
    return Evidence.of_first_look(cv2.GaussianBlur(rgb, (0, 0), blur_px), logits)


def blocks_the_corridor(evidence, *zones):
    ignored, no_window = (covered_by(each, evidence.shape_hw) for each in (zones, ()))
    geometry = Geometry(CORRIDOR, 9 / 16)
    things = in_corridor(evidence, evidence.marked, geometry, ignored=ignored, window=no_window)
    return any(thing.doubtful_px for thing in things)


def box(left, top, right, bottom):
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


LAND = box(0, 205, 959, 229)
HULL_OUTSIDE = box(670, 255, 800, 279)
LEANING_MAST = [(700, 256), (708, 256), (568, 90), (560, 90)]


@pytest.mark.parametrize(
    ("things", "blocks"),
    [
        ([LAND], False),
        ([HULL_OUTSIDE], False),
        ([LAND, HULL_OUTSIDE, box(730, 100, 738, 256)], False),
        ([HULL_OUTSIDE, LEANING_MAST], True),
        ([LAND, HULL_OUTSIDE, LEANING_MAST], True),
        ([box(880, 100, 888, 539)], True),
        ([box(0, 100, 959, 106)], True),
        ([LAND, box(0, 180, 959, 186)], True),
        ([LAND, box(100, 120, 860, 150), box(100, 120, 130, 228), box(830, 120, 860, 228)], True),
    ],
    ids=[
        "far land",
        "a hull outside",
        "an upright mast outside, before land",
        "a mast leaning in",
        "a mast leaning in, before land",
        "a mast whose hull is below the frame",
        "a wire",
        "a wire just over far land",
        "a bridge",
    ],
)
def test_what_blocks_the_corridor(things, blocks):
    assert blocks_the_corridor(painted(*things)) == blocks


def test_a_soft_band_in_the_sky_is_a_cloud_and_not_a_wire():
    assert not blocks_the_corridor(painted(box(0, 100, 959, 130), blur_px=5))


@pytest.mark.parametrize(
    ("thing", "blocks"),
    [
        (box(480, 480, 491, 491), False),
        (box(470, 468, 495, 495), True),
        (box(400, 484, 560, 495), True),
    ],
    ids=["a speck of 12 cm", "a head", "a person afloat"],
)
def test_things_are_judged_by_their_size_in_metres(thing, blocks):
    assert blocks_the_corridor(painted(thing)) == blocks


@pytest.mark.parametrize("y_m", [15, 30, 50, 72])
def test_a_swimmer_holds_all_along_the_corridor(checker, y_m):
    rgb = harbour(("swimmer", 2, y_m), width_px=1920).render().rgb
    assert checker.check(rgb, corridor=CORRIDOR).verdict == "unsafe"


def test_a_horizon_that_is_set_too_low_does_not_move_a_boat_out_of_the_corridor(checker):
    rgb = harbour(("sailboat", 0, 70)).render().rgb
    assert checker.check(rgb, corridor=replace(CORRIDOR, horizon=0.44)).verdict == "unsafe"


def test_a_zone_that_hides_most_of_the_metres_holds(checker, sea):
    result = checker.check(sea, corridor=CORRIDOR, ignore=(Window(0, 0, 1, 0.6),))
    assert result.reasons == ["nothing_watched"]


def test_a_mast_rising_from_an_ignored_zone_still_blocks():
    zone = Window(0.3, 0.45, 0.7, 0.7)
    evidence = painted(box(420, 270, 540, 300), box(476, 120, 484, 271))
    assert blocks_the_corridor(evidence, zone)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"heading_deg": 40}, "corridor_out_of_view"),
        ({"length_m": 8}, "corridor_out_of_view"),
        ({"horizon": 0.55}, "horizon_mismatch"),
    ],
)
def test_a_corridor_that_cannot_be_judged_is_unsure(checker, sea, change, reason):
    result = checker.check(sea, corridor=replace(CORRIDOR, **change))
    assert result.verdict == "unsure"
    assert reason in result.reasons


def test_the_suggested_heading_is_clear_and_the_verdict_stays(checker):
    rgb = harbour(("buoy", -3, 50)).render().rgb
    result = checker.check(rgb, corridor=CORRIDOR)
    assert result.verdict == "unsafe"
    assert 3 < result.suggested_heading_deg < 12
    assert (
        checker.check(
            rgb, corridor=replace(CORRIDOR, heading_deg=result.suggested_heading_deg)
        ).verdict
        == "safe"
    )


def test_a_window_and_a_corridor_feed_one_decision(checker):
    rgb = harbour(("motorboat", 24, 50)).render().rgb
    result = checker.check(rgb, Window(0.8, 0.4, 1, 0.7), corridor=CORRIDOR)
    assert (result.verdict, result.obstacles[0].blocking) == ("unsafe", True)


@pytest.mark.parametrize("seed", range(4))
def test_a_thin_pole_near_the_far_end_blocks(checker, seed):
    pole = Vessel(shapes.pole(np.random.default_rng(seed), width_m=0.1), seed - 2, 72)
    scene = replace(random_scene(seed, vessels=0), vessels=[pole])
    rgb = Renderer(scene, width_px=1920).render().rgb
    assert checker.check(rgb, corridor=CORRIDOR).verdict != "safe"


def test_no_heading_is_clear_when_the_picture_could_hide_a_boat(checker, sea):
    shaded = sea.copy()
    shaded[280:330, 440:520] = 0
    assert checker.check(sea, corridor=CORRIDOR).suggested_heading_deg == 0
    assert checker.check(shaded, corridor=CORRIDOR).suggested_heading_deg is None


def test_what_rises_from_behind_scenery_may_be_as_near_as_that_is():
    evidence, nowhere = painted(box(470, 200, 490, 239)), np.zeros((540, 960), bool)
    wall = covered_by([Window(0.3, 240 / 540, 0.7, 0.6)], (540, 960))
    geometry = Geometry(CORRIDOR, 9 / 16)
    for scenery, blocks in ((nowhere, False), (wall, True)):
        (thing,) = in_corridor(
            evidence, evidence.marked, geometry, ignored=nowhere, window=nowhere, scenery=scenery
        )
        assert thing.obstacle.blocking == blocks


def test_a_speck_that_goes_on_into_scenery_may_be_a_head():
    evidence, nowhere = painted(box(470, 468, 495, 495)), np.zeros((540, 960), bool)
    plants = covered_by([Window(0.3, 478 / 540, 0.7, 1)], (540, 960))
    tip, geometry = evidence.marked & ~plants, Geometry(CORRIDOR, 9 / 16)
    for scenery, count in ((nowhere, 0), (plants, 1)):
        things = in_corridor(
            evidence, tip, geometry, ignored=nowhere, window=nowhere, scenery=scenery
        )
        assert sum(thing.obstacle.blocking for thing in things) == count
