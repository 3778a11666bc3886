import pytest

from core import Reason
from core.photos import read_photo
from labeling.quick_check import moments as limits
from labeling.quick_check.collector import Picker
from labeling.quick_check.moments import Kind, Moments
from tests.labeling.quick_check.seen import NOON, sighting, watch

HOUR_S = 3600


@pytest.mark.parametrize(
    ("odds", "options", "kinds"),
    [
        (8, {"lasting_s": 3}, [Kind.HOLD]),
        (1, {"lasting_s": 12}, [Kind.HOLD]),
        (1, {"holds": False}, [Kind.CAME_AND_WENT]),
        (-1, {}, [Kind.NEAR_MISS]),
        (8, {"lasting_s": 12}, []),  # Plainly a boat.
        (1, {"faults": [Reason.FOG]}, []),
    ],
)
def test_what_is_kept(home, odds, options, kinds):
    watch(home, (400, 400, 12, odds), **options)
    assert [moment.kind for moment in Moments(home).waiting()][:1] == kinds


def test_the_loop_shows_the_spot_come_and_go(home):
    watch(home, (852, 526, 12, 1))
    [moment] = Moments(home).waiting()
    loop = read_photo(Moments(home).loop(moment.id))
    side = len(loop)
    assert loop.shape[1] == 4 * side
    assert (loop[:, :side].max() > 200, loop[:, -side:].max() > 200) == (True, False)
    assert moment.shown.left < moment.box.left < 852 / 960 < moment.box.right < moment.shown.right


def test_the_same_sight_is_kept_once_even_after_a_restart(home):
    for hour, (left, grey) in enumerate([(400, 90), (402, 92), (600, 90), (400, 150)]):
        watch(home, (left, 400, 12, 1), grey=grey, at_s=hour * HOUR_S)
    assert [moment.taken - NOON for moment in Moments(home).all()] == [0, 2 * HOUR_S, 3 * HOUR_S]


def test_a_restless_hour_writes_few_frames_and_near_misses_crowd_out_no_hold(home):
    picker = Picker(home)
    for number in range(40):
        blob = (100 + 18 * number, 400, 8, -1)
        watch(home, blob, at_s=90.0 * number, picker=picker)
    assert 5 <= len(Moments(home).all()) <= 10
    watch(home, (400, 300, 12, 1), at_s=HOUR_S, picker=picker)
    assert Moments(home).waiting()[0].kind is Kind.HOLD


def test_the_oldest_of_the_commonest_kind_make_room(home, monkeypatch):
    monkeypatch.setattr(limits, "MOST_WAITING", 3)
    for hour, odds in enumerate([1, -1, -1, -1, -1]):
        watch(home, (100 + 100 * hour, 400, 12, odds), at_s=hour * HOUR_S)
    moments = Moments(home)
    assert [(moment.taken - NOON) / HOUR_S for moment in moments.all()] == [0, 3, 4]
    assert len(list((moments.folder / "frames").iterdir())) == 3


def test_a_gap_in_the_frames_ends_the_loop(home):
    picker = Picker(home)
    picker.see(sighting((400, 400, 12, 1)), taken=NOON)
    picker.see(sighting(time_s=60), taken=NOON + 60)
    height, width, _ = read_photo(Moments(home).loop(1)).shape
    assert width == height
