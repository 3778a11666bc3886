import cv2
import numpy as np

from core.classes import OBSTACLE, SKY, WATER
from labeling.prelabel import prelabel
from tests import shore

ROCKS, HIGH_SKY = np.s_[520:, 100:860], np.s_[20:150, 100:860]


class Muddled:
    """The shipped first look, except that it takes everything for water."""

    def __init__(self, network):
        self.network, self.fixed_side_px = network, None

    def __call__(self, rgb):
        logits = self.network(rgb)
        logits[..., WATER] = logits.max() + 1
        return logits


def muddled(checker):
    copy = object.__new__(type(checker))
    vars(copy).update(vars(checker), first_look=Muddled(checker.first_look))
    return copy


def test_the_surveyed_view_starts_from_its_land_and_sky(checker, site):
    rgb = shore.frame(time_s=20)
    assert (prelabel(muddled(checker), rgb, None)[0][ROCKS] == WATER).all()
    mask, _ = prelabel(muddled(checker), rgb, site.survey)
    assert (mask[ROCKS] == OBSTACLE).mean() > 0.95
    assert (mask[HIGH_SKY] == SKY).all()


def test_another_view_owes_nothing_to_the_survey(checker, site, boat):
    alone, surveyed = (prelabel(checker, boat, survey)[0] for survey in (None, site.survey))
    assert np.array_equal(alone, surveyed)


def test_a_sail_in_the_known_sky_stays_an_obstacle(checker, site):
    rgb = cv2.resize(shore.frame(("sailboat", 0, 40)), (1280, 720))
    alone, surveyed = (prelabel(checker, rgb, survey)[0][:240] for survey in (None, site.survey))
    assert (alone == OBSTACLE).sum() > 500
    assert (surveyed[alone == OBSTACLE] == OBSTACLE).mean() > 0.98
