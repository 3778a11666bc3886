"""An answer becomes a partial label: what the person vouched for, with the rest unknown."""

import time
from dataclasses import replace

import numpy as np

from core.classes import UNKNOWN
from core.errors import InputError
from core.files.atomic import locked
from core.photos import open_image
from labeling.intake import Intake
from labeling.quick_check.moments import Moment, Moments
from labeling.quick_check.spots import Answer


def give_answer(moments: Moments, intake: Intake, moment_id: int, answer: Answer | None) -> None:
    """None takes the answer back. Giving the same one twice changes nothing."""
    with locked(moments.folder):
        moment = moments.moment(moment_id)
        if moment.answer == answer:
            return
        if moment.answer and (answer or moment.who != intake.who):
            said = moment.answer.replace("_", " ")
            raise InputError(f'{moment.who} has already answered "{said}" to that one.')
        others = [m for m in moments.all() if m.frame == moment.frame and m.id != moment.id]
        # The label first. If the power fails between the two, the question is only asked again.
        is_labelled = _label_frame(moments, intake, [replace(moment, answer=answer), *others])
        moments.set_answer(moment_id, answer, who=intake.who)
    if not is_labelled:
        raise InputError("That picture has been edited or deleted in Label, so it stays as it is.")


def _label_frame(moments: Moments, intake: Intake, of_frame: list[Moment]) -> bool:
    first = of_frame[0]
    jpeg = moments.frame_path(first.frame).read_bytes()
    name = time.strftime("quick-%Y%m%d-%H%M%S.jpg", time.localtime(first.taken))
    with open_image(jpeg, name=name) as image:
        mask = np.full((image.height, image.width), UNKNOWN, np.uint8)
    for moment in of_frame:
        if moment.answer:
            moments.spot(moment.id).paint(mask, moment.answer)
    return intake.set_partial_label(jpeg, mask, name=name, taken=first.taken)
