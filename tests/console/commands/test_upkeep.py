import subprocess
import sys
from importlib.metadata import version

from typer.testing import CliRunner

from console.cli import app
from core.photos import encode_jpeg
from core.site.home import Home
from labeling.store import LabelStore


def test_doctor_says_what_is_missing_and_how_to_mend_it(cli, home, camera, sea):
    def to_mend():
        return {
            line.split()[1]: line for line in cli("doctor").stdout.splitlines() if "MEND" in line
        }

    assert to_mend().keys() == {"camera", "survey"}
    home.settings.write_text(f"source = '{camera.url}'")
    assert to_mend().keys() == {"survey"}
    camera.frames = [encode_jpeg(sea // 30)]
    assert "too dark" in to_mend()["camera"]
    home.alerts.write_text("[addresses]\nDuty = 'json://localhost/hunter2'")
    assert "position is not set" in to_mend()["alerts"]
    home.settings.write_text("treshold = 3")
    done = cli("doctor")
    assert done.returncode == 1
    assert "treshold: unknown key" in done.stdout


def test_help_loads_nothing_heavy():
    code = "import sys, console.cli; print({'numpy', 'torch', 'streamlit'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_help_starts_with_a_towers_commands():
    assert CliRunner().invoke(app, ["survey", "--help"]).exit_code == 0
    text = CliRunner().invoke(app, ["--help"]).stdout
    assert text.index("At the tower") < text.index(" survey ") < text.index("For developers")


def test_the_benchmark_runs(cli, shared):
    assert "surveyed corridors (296 checks)" in cli("benchmark", "thesis").stdout


def test_the_version():
    assert CliRunner().invoke(app, ["--version"]).stdout == f"safelaunch {version('safelaunch')}\n"


def test_a_running_site_is_backed_up_and_restored_elsewhere(cli, console, intake, sea, tmp_path):
    console.wait_for("safe")
    intake.add(encode_jpeg(sea), name="sea.jpg")
    assert cli("backup", "site.zip").returncode == 0
    assert "a console is running" in cli("restore", "site.zip").stderr
    assert cli("restore", "site.zip", "--home", "new").returncode == 0
    assert len(LabelStore(Home(tmp_path / "new")).photos()) == 1
