import json
import time

from console.report.facts import happenings
from core import Corridor, Verdict
from core.site.journal import Journal
from core.site.settings import Settings
from core.site.states import State


def test_turning_the_corridor_on_and_off_is_said_briefly(home):
    corridor = Corridor(camera_height_m=5, fov_deg=62, horizon=0.4)
    setups = [Settings(), Settings(corridor=corridor), Settings(threshold=7)]
    states = [State(verdict=Verdict.SAFE, settings=json.dumps(each.public())) for each in setups]
    journal, start = Journal(home.journal), int(time.time()) - 100
    journal.write(dict(enumerate(states, start)))
    (_, on), (_, off) = happenings(journal, start, start + 3).changes
    assert on.startswith("Corridor length: 75 m; Corridor width: 15 m;")
    assert off == "Corridor: off; Threshold: 0 pixels → 7 pixels"
