from dataclasses import replace

from core import Window
from flight.proof import prove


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
