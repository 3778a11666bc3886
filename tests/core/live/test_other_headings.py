from dataclasses import replace

import pytest

from core import Reason, Window
from core.live.look_ahead import Forecast
from tests import shore
from tests.tower import Tower

TO_THE_RIGHT = ("motorboat", 15, 50)  # At a bearing of 17 degrees.


@pytest.fixture
def tower(home, monkeypatch, site):
    made = Tower(home, monkeypatch, corridor=site.corridor, survey=site.survey)
    monkeypatch.setattr(type(made.engine), "survey", site.survey)
    return made


def reasons(tower, *headings_deg):
    return [list(tower.site.headings.read(degrees).reasons) for degrees in headings_deg]


def test_each_heading_gets_its_own_answer(tower):
    tower.show(shore.frame(TO_THE_RIGHT), seconds=3, fps=2)
    assert reasons(tower, None, 0, -15.5, 17) == [[], [], [], ["obstacle"]]
    tower.show(shore.frame(("motorboat", 0, 60)), seconds=3, fps=2)
    assert reasons(tower, None, 20) == [["obstacle"], []]
    assert tower.site.headings.read(20).to_json()["clear_to_launch"] is True


def test_a_heading_out_of_view_is_never_cleared(tower):
    tower.show(shore.frame(), seconds=3, fps=2)
    assert reasons(tower, 29, -45, 90, 180, 350, 360) == [["heading_not_watched"]] * 6


def test_a_window_watches_no_heading(home, monkeypatch, sea):
    tower = Tower(home, monkeypatch)
    tower.show(sea, seconds=3, fps=2)
    assert reasons(tower, None, 0) == [[], ["heading_not_watched"]]


def test_a_zone_that_nobody_accepted_for_that_heading_holds_it(tower):
    zone = Window(0.74, 0.45, 0.76, 0.52)
    tower.change(ignore=(zone,))
    tower.show(shore.frame(), seconds=3, fps=2)
    assert reasons(tower, 0, -17, 17) == [[], [], ["heading_not_watched"]]


def test_a_buoy_that_was_accepted_beside_the_set_heading_holds_its_own(home, monkeypatch, checker):
    buoy = ("buoy", 15, 50)
    site = shore.surveyed(checker, buoy)
    survey = replace(site.survey, accepted=tuple(each.number for each in site.survey.fixtures))
    tower = Tower(home, monkeypatch, corridor=site.corridor, survey=survey)
    monkeypatch.setattr(type(tower.engine), "survey", survey)
    tower.show(shore.frame(buoy), seconds=3, fps=2)
    assert reasons(tower, 0, -17, 17) == [[], [], ["heading_not_watched"]]


def test_another_heading_needs_a_whole_clear_spell_of_a_moving_picture(tower):
    clear = shore.frame()
    tower.show(clear, Reason.CLEARING, seconds=3, fps=2, has_seen_motion=False)
    assert reasons(tower, 17) == [["clearing"]]
    tower.show(shore.frame(TO_THE_RIGHT), seconds=3, fps=2)
    tower.show(clear, seconds=1.5, fps=2)
    assert reasons(tower, 17, -17) == [["clearing"], []]
    tower.show(clear, seconds=1, fps=2)
    assert reasons(tower, 17) == [[]]


def test_what_approaches_and_what_spoils_the_picture_hold_other_headings_too(tower):
    clear = shore.frame()
    tower.show(clear, seconds=3, fps=2, forecast=Forecast(threatened_headings=frozenset([17.0])))
    assert reasons(tower, 16.5, 10) == [["approaching"], []]
    tower.show(clear, Reason.FROZEN)
    assert reasons(tower, 10) == [["frozen"]]
    tower.show(None, Reason.CAMERA_LOST)
    assert reasons(tower, 10) == [["camera_lost"]]
