from dataclasses import replace

from console.devtools.made_up_history import fill_journal
from core.site.settings import SettingsStore
from core.site.survey_file import save_survey


def test_the_command_writes_the_report_with_the_sites_proof(cli, home, site, tmp_path):
    assert "has no history" in cli("report").stderr
    fill_journal(home, 40, holds_a_day=5)
    surveyed = replace(site, survey=save_survey(site.survey, home.surveys))
    SettingsStore(home).save(surveyed, revision="none")
    done = cli("report", "--from", "2020-01-01")
    page = (tmp_path / done.stdout.strip()).read_text("utf-8")
    assert "of daylight had an answer" in page
    assert "A kayak is seen all the way" in page
