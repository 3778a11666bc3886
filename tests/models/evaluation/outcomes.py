from core import Reason, Window
from core.site.home import SHIPPED_MODEL
from data.formats.cases import Case
from models.evaluation.scoring import Outcome


def outcome(blocked, pixels):
    return Outcome(
        Case(SHIPPED_MODEL, Window(0, 0, 1, 1), blocked),
        [Reason.OBSTACLE] if pixels else [],
        pixels,
    )
