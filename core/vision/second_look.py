"""The second look: a close-up of each candidate, from the frame at the camera's own resolution."""

from collections.abc import Callable, Sequence
from itertools import chain, islice

import cv2
import numpy as np

from core.classes import Array, Rgb
from core.vision.candidates import Candidate, close_up, close_up_side_px, find_candidates
from core.vision.evidence import CELL_PX, DOUBT, Evidence, odds_of
from core.vision.first_look import FirstLook

SIDE_PX = 64
# The first look's log odds. Between these a candidate gets a second look.
EAGER, SURE = -3.0, 5.0
LIKELY = -1.5  # Beside the way, only from here.
# The two looks' log odds are added up with these weights, chosen on the validation cameras.
FIRST_WEIGHT, SECOND_WEIGHT, BIAS = 0.5, 0.5, -1.5
FAINT = -2.0  # Below doubt, but worth following from frame to frame.
MOST_LOOKS = 24  # Candidates past these keep the first look's odds.
OUTLINE_DEPTH = 1.0  # A faint candidate's outline runs this far below its peak.


def take_second_looks(
    network: Callable[[Sequence[Rgb]], Sequence[Array]],
    first: FirstLook,
    way: Array,
    beside: Array | None = None,
) -> Evidence:
    """Looks for candidates in the cells of the `way`, and then for likelier ones `beside` it."""
    evidence = Evidence.of_first_look(first.frame, first.logits)
    odds = odds_of(first.logits)
    # A drop or a smudge is no thing on the water, and a close-up would only confirm that.
    is_hidden = first.logits[..., 3] > first.logits[..., 0]
    found = find_candidates(odds, above=EAGER, below=SURE, within=way & ~is_hidden)
    if beside is not None:
        others = find_candidates(odds, above=LIKELY, below=SURE, within=beside & ~is_hidden)
        found = chain(found, others)
    candidates = list(islice(found, MOST_LOOKS))
    answers = network([close_up_of(candidate, first) for candidate in candidates])
    for candidate, answer in zip(candidates, answers, strict=True):
        second_odds = float(answer.flat[0])
        combined = FIRST_WEIGHT * candidate.peak_odds + SECOND_WEIGHT * second_odds + BIAS
        _give_odds(evidence, candidate, combined)
    return evidence


def close_up_of(candidate: Candidate, first: FirstLook) -> Rgb:
    down, across = np.divide(first.original.shape[:2], first.logits.shape[:2])
    x, y = candidate.peak_xy
    side_px = close_up_side_px(candidate.longer_side * across, max(first.original.shape[:2]))
    return close_up(first.original, ((x + 0.5) * across, (y + 0.5) * down), side_px, to_px=SIDE_PX)


def _give_odds(evidence: Evidence, candidate: Candidate, peak_odds: float) -> None:
    """In place. The candidate keeps its outline, and its pixels rise or fall to a new peak."""
    rows, columns = candidate.area
    # A cell more all round, since pixels' odds are interpolated between the cells.
    covered = np.zeros(evidence.logits.shape[:2], np.uint8)
    covered[rows, columns] = candidate.covered
    top, left = max(0, rows.start - 1), max(0, columns.start - 1)
    reach = cv2.dilate(covered[top : rows.stop + 1, left : columns.stop + 1], np.ones((3, 3)))
    is_near = reach.repeat(CELL_PX, axis=0).repeat(CELL_PX, axis=1).view(bool)
    area = np.s_[
        top * CELL_PX : top * CELL_PX + is_near.shape[0],
        left * CELL_PX : left * CELL_PX + is_near.shape[1],
    ]
    odds = evidence.odds[area]
    # From the candidate's own cells: the ones round it may belong to a neighbour.
    is_within = covered[top : rows.stop + 1, left : columns.stop + 1].view(bool)
    is_within = is_within.repeat(CELL_PX, axis=0).repeat(CELL_PX, axis=1)
    was = float(odds[is_within].max())
    is_own = is_near & (odds > min(was - OUTLINE_DEPTH, DOUBT)) & (odds <= was)
    risen = odds[is_own] + max(0, peak_odds - was)
    odds[is_own] = np.minimum(risen, peak_odds)
    evidence.marked[area][is_own] = peak_odds > FAINT
