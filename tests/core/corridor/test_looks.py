import numpy as np

from core import Corridor
from core.corridor.geometry import Geometry
from core.corridor.looks import finest_look_px, look_along
from core.vision.first_look import FirstLook
from tests.conftest import harbour

CORRIDOR = Corridor(camera_height_m=3, fov_deg=62, horizon=0.42)


def looks_at(checker, *things):
    """Each look's first row, in fractions of the frame, and its scale."""
    first = FirstLook(checker.first_look, harbour(*things, width_px=1920).render().rgb)
    look, looks = first.at, []

    def note(rows, columns, *, frame_px):
        looks.append((rows.start / len(first.logits), frame_px))
        look(rows, columns, frame_px=frame_px)

    first.at = note
    look_along(first, Geometry(CORRIDOR, 9 / 16), np.zeros(first.logits.shape[:2], bool))
    return looks


def test_the_far_end_is_looked_at_finely_and_the_near_water_coarsely(checker):
    scales = [frame_px for _, frame_px in sorted(looks_at(checker), reverse=True)]
    assert scales[0] < 960 < 1700 < scales[1]


def test_the_sky_is_looked_at_only_over_a_hull(checker):
    assert min(looks_at(checker, ("sailboat", 0, 400)))[0] > 0.35
    assert min(looks_at(checker, ("sailboat", 12, 40)))[0] == 0


def test_a_long_corridor_asks_for_more_of_the_cameras_detail():
    long = Corridor(camera_height_m=9, fov_deg=62, horizon=0.4, length_m=150)
    assert [finest_look_px(each) for each in (None, CORRIDOR, long)] == [1920, 1920, 3840]
