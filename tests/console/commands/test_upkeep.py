import subprocess
import sys


def test_doctor_says_how_to_mend_the_settings(cli, home):
    assert cli("doctor").stdout.count("ok  ") >= 5
    home.settings.write_text("treshold = 3")
    done = cli("doctor")
    assert done.returncode == 1
    assert "treshold: unknown key" in done.stdout


def test_help_loads_nothing_heavy():
    code = "import sys, console.cli; print({'numpy', 'torch', 'streamlit'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
