"""The built wheel, in a new environment without torch, outside the checkout."""

import shutil
import subprocess
import sys
from pathlib import Path

from console.devtools import rig
from core.photos import encode_jpeg


def test_the_wheel_checks_serves_and_labels_without_torch(
    tmp_path, monkeypatch, keep, new_page, home, boat
):
    def run(*command):
        return subprocess.run(
            [str(part) for part in command], cwd=tmp_path, capture_output=True, text=True
        )

    project, scripts = Path(__file__).parents[2], tmp_path / "env/bin"
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", project).check_returncode()
    run(sys.executable, "-m", "venv", "env").check_returncode()
    run(scripts / "pip", "install", "--no-compile", *tmp_path.glob("*.whl")).check_returncode()
    assert run(scripts / "python", "-c", "import torch").returncode == 1

    (tmp_path / "boat.jpg").write_bytes(encode_jpeg(boat))
    assert run(scripts / "safelaunch", "check", "boat.jpg").stdout.startswith("unsafe")
    assert run(scripts / "safelaunch", "label", "import", "boat.jpg").returncode == 0
    assert run(scripts / "safelaunch", "landing", "boat.jpg").returncode == 0
    refused = run(scripts / "safelaunch", "retrain")
    assert (refused.returncode, '"train" extra' in refused.stderr) == (2, True)

    monkeypatch.setattr(rig, "SAFELAUNCH", (scripts / "safelaunch",))
    console, page = keep(rig.Console(home.root)), new_page()
    for path, selector in {
        "": "text=SIMULATION",
        "label": ".stage img",
        "pilots": "text=Collision rate",
        "retrain": "text=extra",
    }.items():
        page.goto(f"{console.url}/{path}")
        page.wait_for_selector(selector)
    assert "Traceback" not in console.log.read_text()
    shutil.rmtree(tmp_path / "env")
