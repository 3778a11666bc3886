"""Likely slips in a label, for the reviewer to look at."""

import numpy as np

from core.classes import OBSTACLE, SKY, UNKNOWN, WATER, Mask


def review_notes(mask: Mask, first: Mask, *, is_partial: bool = False) -> list[str]:
    """`first` is the mask that the labeller started from. A partial label has gaps by intent."""
    under_water = np.maximum.accumulate(mask == WATER, axis=0)
    unknown = float(np.mean(mask == UNKNOWN))
    had_obstacle = first == OBSTACLE
    erased = (had_obstacle & np.isin(mask, (WATER, SKY))).sum() / max(1, int(had_obstacle.sum()))
    notes = {
        "There is sky under water. A reflection of the sky is water.": (
            np.mean(under_water & (mask == SKY)) > 0.001
        ),
        f"{unknown:.0%} of the photo has no label.": unknown > 0.05 and not is_partial,
        "Nothing is labelled as water.": not (is_partial or under_water.any()),
        f"{erased:.0%} of what was first marked as obstacle is now water or sky.": erased > 0.5,
    }
    return [note for note, applies in notes.items() if applies]
