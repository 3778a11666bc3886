"""The shipped models on an emulated Raspberry Pi 4 core, which has no int8 dot product."""

import json
import subprocess
from pathlib import Path

import pytest

from core.site.survey_file import save_survey
from data.formats.cases import read_corridor_cases
from data.formats.tables import Table
from models.evaluation.sites import survey_sites
from tests.conftest import unavailable
from tests.e2e import verdicts

PI_PYTHON = Path(__file__).parents[2] / ".tools/pi/python"


def test_a_pi_gives_the_same_verdicts(shared, checker, tmp_path):
    if not PI_PYTHON.exists():
        unavailable("needs the emulated Pi: run .ci/emulated-pi")
    _, photos = read_corridor_cases(Table(shared / "test/corridors.csv"))
    survey_files = {
        site: str(tmp_path / f"{save_survey(survey, tmp_path).name}.zip")
        for site, survey in survey_sites(checker, photos).items()
    }
    command = [PI_PYTHON, "-P", verdicts.__file__, shared, json.dumps(survey_files)]
    there = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    here = verdicts.answers(shared, survey_files)

    assert there["machine"] == "aarch64"
    assert {verdict for _, verdict in here["verdicts"]} >= {"safe", "unsafe"}
    assert there["verdicts"] == here["verdicts"]
    assert there["landing"] == here["landing"]
    assert there["depth_m"] == pytest.approx(here["depth_m"], rel=0.01)
