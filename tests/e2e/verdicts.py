"""Prints what the shipped models make of a sample of the real data, to compare processors by."""

import json
import platform
import sys
from pathlib import Path

from core import LaunchChecker
from core.photos import read_photo
from core.rules import Rules
from core.site.home import SHIPPED_MODEL
from core.site.survey_file import load_survey
from data.formats.cases import read_cases, read_corridor_cases
from data.formats.tables import Table
from flight import depth, landing, runtime


def spread(cases, count):
    """As many blocked as clear, from all through the file."""
    kinds = [[case for case in cases if case.blocked == blocked] for blocked in (True, False)]
    return [case for kind in kinds for case in kind[:: max(1, len(kind) // count)][:count]]


def answers(data, survey_files):
    checker = LaunchChecker(SHIPPED_MODEL)
    surveys = {site: load_survey(Path(file)) for site, file in survey_files.items()}
    cases = [
        *spread(read_cases(data / "test/cases.csv"), 6),
        *spread(read_cases(data / "test/objects.csv"), 3),
        *spread(read_corridor_cases(Table(data / "test/corridors.csv"))[0], 5),
    ]
    verdicts = []
    for case in cases:
        rules = Rules(window=case.window, corridor=case.corridor)
        result = checker.check_by(read_photo(case.image), rules, surveys.get(case.site))
        verdicts.append([case.image.name, result.verdict])
    from_above = read_photo(data / "aerial/drone/frame_0.jpg")
    metres = depth.estimate_m(runtime.load(depth.GENERATORS[0]), read_photo(cases[0].image))
    return {
        "machine": platform.machine(),
        "verdicts": verdicts,
        "landing": sorted(list(spot[:2]) for spot in landing.survey(from_above).ranked()),
        "depth_m": float(metres.mean()),
    }


if __name__ == "__main__":
    print(json.dumps(answers(Path(sys.argv[1]), json.loads(sys.argv[2]))))
