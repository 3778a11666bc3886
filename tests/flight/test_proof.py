from dataclasses import replace

from core import Window
from core.corridor.coverage import Coverage
from core.view.framing import Framing
from flight.proof import blind_spots, prove


def test_a_sound_site_is_proven(checker, site):
    proof = prove(checker, site)
    assert [proof.seen_to_m(kind) for kind in ("kayak", "mast")] == [75, 75]
    assert proof.seen_to_m("swimmer") >= 40
    assert "0 of the survey's 5 frames would have held." in proof.sentences()


def test_a_zone_and_a_threshold_show_as_misses_and_as_metres(checker, site):
    loose = replace(site, ignore=(Window(0, 0.4, 1, 0.47),), threshold=300)
    proof = prove(checker, loose)
    assert proof.seen_to_m("kayak") < 65
    said = " ".join(proof.sentences())
    assert "A swimmer was missed at" in said
    assert "63 to 75 m" in said
    assert "lets pass a thing 1.6 m across" in said


def test_unwatched_stretches_are_joined_and_begin_at_the_pictures_edge(site, monkeypatch):
    seen = Coverage(10, [(2, 5), (6, 24), (24, 27), (40, 45)], 0.5)
    monkeypatch.setattr("flight.proof.coverage", lambda *_: seen)
    lines = blind_spots(Framing.of(site.survey.view.picture, site, site.survey))
    assert "Zones or scenery leave water unwatched from 10 to 27 m and 40 to 45 m." in lines
