import math
from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from core import Corridor, Window
from core.corridor.geometry import Geometry
from core.corridor.ranging import in_corridor
from core.live.over_time import Watch
from core.live.tracking import Tracker
from core.view import calibration
from core.vision.evidence import Evidence
from data.simulator import shapes
from data.simulator.render import DEFAULT_CAMERA, Renderer
from data.simulator.scene import Scene, Vessel, random_scene
from tests.conftest import harbour

CORRIDOR = Corridor(camera_height_m=3, fov_deg=62, horizon=0.42)
cameras = st.builds(
    Corridor,
    camera_height_m=st.floats(1, 40),
    fov_deg=st.floats(20, 110),
    horizon=st.floats(0.05, 0.8),
    roll_deg=st.floats(-10, 10),
)


def opencv_projection(corridor, x_m, y_m, size_wh=(1600, 900)):
    """The same camera, built from OpenCV's model: intrinsics, a pitch and a roll."""
    width, height = size_wh
    focal = width / 2 / math.tan(math.radians(corridor.fov_deg) / 2)
    roll = math.radians(corridor.roll_deg)
    pitch = math.atan2((0.5 - corridor.horizon) * height * math.cos(roll), focal)
    rotation = cv2.Rodrigues(np.array([0, 0, roll]))[0] @ cv2.Rodrigues(np.array([pitch, 0, 0]))[0]
    intrinsics = np.array([[focal, 0, width / 2], [0, focal, height / 2], [0, 0, 1]])
    point = np.array([[x_m, corridor.camera_height_m, y_m]], float)
    return (
        cv2.projectPoints(point, cv2.Rodrigues(rotation)[0], np.zeros(3), intrinsics, None)[
            0
        ].ravel()
        / size_wh
    )


@given(cameras, st.floats(-40, 40), st.floats(10, 500))
def test_range_and_bearing_agree_with_opencvs_pinhole(corridor, x_m, y_m):
    at = opencv_projection(corridor, x_m, y_m)
    assume(((at > 0) & (at < 1)).all())
    geometry = Geometry(corridor, 9 / 16)
    bearing, dip = geometry.angles(*at)
    least, likely, most = geometry.ranges_m(dip)
    assert likely == pytest.approx(math.hypot(x_m, y_m), rel=1e-5)
    assert bearing == pytest.approx(math.atan2(x_m, y_m), abs=1e-6)
    assert least < likely < most
    assert geometry.camera.project((x_m, y_m, 0)) == pytest.approx(at, abs=1e-6)


@given(cameras)
def test_the_horizon_is_where_the_far_sea_ends(corridor):
    x, y = opencv_projection(corridor, 1e7, 1e8)
    assert Geometry(corridor, 9 / 16).camera.horizon_at(x) == pytest.approx(y, abs=1e-4)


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


def painted(*polygons):
    """Evidence that shows exactly these obstacles, given in pixels of a 960 x 540 frame."""
    classes = np.full((540, 960), 1, np.uint8)
    classes[:227] = 2
    for polygon in polygons:
        cv2.fillPoly(classes, [np.array(polygon)], 0)
    logits = cv2.resize(
        np.eye(4, dtype="f")[classes] * 10, (240, 135), interpolation=cv2.INTER_AREA
    )
    return Evidence(np.zeros((540, 960, 3), np.uint8), logits)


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
    findings = in_corridor(painted(*things), Geometry(CORRIDOR, 9 / 16), ())
    assert findings.doubtful.any() == blocks


def test_a_mast_rising_from_an_ignored_zone_still_blocks():
    zone = Window(0.3, 0.45, 0.7, 0.7)
    evidence = painted(box(420, 270, 540, 300), box(476, 120, 484, 271))
    assert in_corridor(evidence, Geometry(CORRIDOR, 9 / 16), (zone,)).doubtful.any()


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


def follow(checker, *thing):
    renderer, watch = harbour(thing), Watch()
    for time_s in np.arange(0, 2.1, 0.25):
        step = watch.step(checker.check(renderer.render(time_s).rgb, corridor=CORRIDOR), time_s)
    return step


def test_a_crossing_boat_is_announced_with_its_side_and_time(checker):
    step = follow(checker, "kayak", -24, 50, 2.0)
    (arrival,) = step.forecast.arrivals
    assert step.observation.reasons == ("approaching",)
    assert str(arrival).startswith("boat from the left, in about")
    assert arrival.in_s == pytest.approx(5, abs=1.5)
    assert step.forecast.clear_in_s == pytest.approx(15, abs=3)


@pytest.mark.parametrize(
    "thing", [("kayak", -16, 50, -2.0), ("kayak", -16, 50, 0.0), ("motorboat", -40, 160, 5.0)]
)
def test_boats_that_leave_lie_still_or_pass_beyond_do_not_hold(checker, thing):
    assert follow(checker, *thing).observation.reasons == ()


def test_a_boat_is_announced_while_it_overlaps_one_that_is_leaving(checker):
    renderer, tracker = harbour(("sailboat", 22, 60, -2.5), ("sailboat", 25, 64, 2.5)), Tracker()
    for time_s in np.arange(0, 1.3, 0.2):
        result = checker.check(renderer.render(time_s).rgb, corridor=CORRIDOR)
        forecast = tracker.forecast(result, time_s)
    assert [arrival.side for arrival in forecast.arrivals] == ["the right"]


def test_the_horizon_is_proposed(checker):
    camera = replace(DEFAULT_CAMERA, horizon=0.33, roll_deg=2)
    rgb = Renderer(Scene(1, far_land=False), camera).render().rgb
    horizon, roll_deg = calibration.propose_horizon(checker.check(rgb).evidence)
    assert (horizon, roll_deg) == (pytest.approx(0.33, abs=0.005), pytest.approx(2, abs=0.3))


def test_a_low_camera_gets_a_warning():
    assert calibration.mounting_warning(Geometry(CORRIDOR, 9 / 16)) is None
    assert "too low" in calibration.mounting_warning(
        Geometry(replace(CORRIDOR, camera_height_m=1.2), 9 / 16)
    )
    assert calibration.smallest_object_m(Geometry(CORRIDOR, 9 / 16), 1920) == pytest.approx(
        0.9, abs=0.01
    )


def test_the_simulator_is_seeded_and_its_depth_is_true():
    one, other = (harbour(("buoy", 0, 30)).render(3) for _ in range(2))
    assert np.array_equal(one.rgb, other.rgb)
    assert np.unique(one.depth_m[one.mask == 0]) == [30]
    x, y = opencv_projection(CORRIDOR, 4, 15) * (960, 540)
    assert one.depth_m[int(y), int(x)] == pytest.approx(math.hypot(4, 15), rel=0.01)


@pytest.mark.parametrize("seed", range(4))
def test_a_thin_pole_near_the_far_end_blocks(checker, seed):
    pole = Vessel(shapes.pole(np.random.default_rng(seed), width_m=0.1), seed - 2, 72)
    scene = replace(random_scene(seed, vessels=0), vessels=[pole])
    rgb = Renderer(scene, width_px=1920).render().rgb
    assert checker.check(rgb, corridor=CORRIDOR).verdict != "safe"
