"""The model's mask for a photo, which the crew then corrects."""

import cv2
import numpy as np

from core.checker import LaunchChecker
from core.classes import OBSTACLE, SKY, WATER, Array, Mask, Rgb
from core.inspection import Inspection
from core.rules import WHOLE_FRAME, Rules
from core.view.survey import Survey
from core.vision.evidence import CELL_PX
from core.vision.findings import is_sharp, pieces, with_margin
from data.formats.masks import resize_marks

DOUBT_MARGIN = 1.5  # Between the two likeliest classes, in log odds.
EDGE_CELLS = 1  # The survey's edges are no better than the model's, so they are left to it.


def prelabel(checker: LaunchChecker, rgb: Rgb, survey: Survey | None) -> tuple[Mask, Mask]:
    """The mask, at the photo's size, and the cells that are worth a person's look.

    A photo of the surveyed view starts from the land and sky that the survey knows.
    """
    result = checker.check_by(rgb, Rules(window=WHOLE_FRAME), survey)
    mask, doubt = result.mask, _doubt(result.evidence.logits)
    for value, known in _known_from_survey(result.inspection).items():
        mask[resize_marks(known, mask)] = value
        doubt[resize_marks(known, doubt)] = 0
    return mask, doubt


def _doubt(logits: Array) -> Mask:
    ranked = np.sort(logits, axis=-1)
    doubt = (ranked[..., -1] - ranked[..., -2] < DOUBT_MARGIN).astype(np.uint8)
    # Every edge is doubtful for one cell. That is not worth a person's look.
    return cv2.morphologyEx(doubt, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))


def _known_from_survey(inspection: Inspection) -> dict[int, Array]:
    """The pixels of each class, at reference size. Empty for a photo of another view."""
    framing, evidence = inspection.framing, inspection.evidence
    if framing.survey is None or not inspection.is_usable:
        return {}

    def in_this_photo(cells: Array) -> Array:
        well_inside = ~with_margin(~cells, EDGE_CELLS)
        return framing.aim.shifted(resize_marks(well_inside, evidence.odds))

    view = framing.survey.view
    sky = in_this_photo(view.classes == SKY)
    # A mast or a bird may be in the sky today. A cloud is soft, and does not reach out of it.
    is_solid = ~np.isin(evidence.mask(evidence.shape_hw[::-1]), (WATER, SKY))
    for rows, columns in pieces(with_margin(is_solid, CELL_PX)):
        if not sky[rows, columns].all() or is_sharp(evidence.grey, rows, columns):
            sky[rows, columns] = False
    # Only landmarks prove that the land is where it was.
    return {SKY: sky, OBSTACLE: in_this_photo(view.land)} if framing.aim.is_proven else {SKY: sky}
