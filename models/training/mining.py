"""Find the water that a model mistakes for an obstacle, so that training can dwell on it."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from core.vision.evidence import REFERENCE_PX, odds_of
from core.vision.findings import pieces
from core.vision.runtime import ProvenNetwork
from data.sets.batches import Source
from data.sets.targets import IS_WATER
from models.teachers.suspects import whole_look

MINED_SHARE = 0.12
SUSPECT_ODDS = -2.0
CERTAIN_ODDS = 3.0  # Above this, the label has more likely left out a real thing.
CLEARANCE_CELLS = 9
SPOTS_A_PHOTO = 4


def mine_false_alarms(network: ProvenNetwork, sources: Sequence[Source]) -> Source:
    mined = []
    for sample in (sample for source in sources for sample in source.samples if sample.mask):
        rgb, target = sample.read()
        odds = odds_of(whole_look(network, rgb, REFERENCE_PX / (sample.frame_px or max(rgb.shape))))
        water = cv2.resize((target == IS_WATER).view(np.uint8), odds.shape[::-1])
        is_open = cv2.erode(water, np.ones((CLEARANCE_CELLS,) * 2, np.uint8), borderValue=(0,)) > 0
        spots = [
            replace(sample, focus=(columns.mean() / odds.shape[1], rows.mean() / odds.shape[0]))
            for rows, columns in pieces(odds > SUSPECT_ODDS)
            if is_open[rows, columns].all() and odds[rows, columns].max() < CERTAIN_ODDS
        ]
        mined += spots[:SPOTS_A_PHOTO]
    return Source("mined", mined, MINED_SHARE if mined else 0)
