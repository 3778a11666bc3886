import json
import re

import pytest

from core.photos import encode_jpeg
from core.site.settings import SettingsStore
from tests.shore import frame

CAMERA = ("--camera-height", 5, "--fov", 62)
BUOY = ("buoy", 0, 40)


@pytest.fixture
def save(tmp_path):
    def write(name, rgb):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(encode_jpeg(rgb, quality=95))
        return name

    return write


def test_a_survey_is_saved_and_then_used(cli, save, home, sea):
    for number in range(4):
        save(f"view/{number}.jpg", frame(BUOY, time_s=number))
    done = cli("survey", "view", *CAMERA, "--json", "--overlay", "out")
    found = json.loads(done.stdout)
    assert (done.returncode, found["horizon"]) == (0, pytest.approx(0.35, abs=0.004))
    (fixture,) = found["fixtures"]
    assert re.fullmatch(r"Something on the water ahead, (3[7-9]|4[0-2]) m out", fixture["what"])
    assert found["proof"]["held"] == 4

    now, other = save("now.jpg", frame(BUOY, time_s=9)), save("other.jpg", sea)
    assert cli("check", now).returncode == 1
    assert cli("check", now, "--heading", 20).returncode == 0
    assert "no fixture 2" in cli("survey", "--accept", 2).stderr
    assert cli("survey", "--accept", 1).returncode == cli("check", now).returncode == 0
    assert json.loads(cli("check", other, "--json").stdout)["reasons"] == ["camera_moved"]
    assert cli("check", other, "--window", "thesis").returncode == 0

    next(home.surveys.glob("*.zip")).write_bytes(b"PK")
    assert "survey is missing or damaged" in cli("check", now).stderr
    assert cli("survey", "view").returncode == 0
    assert SettingsStore(home).load()[0].corridor.camera_height_m == 5


def test_a_new_survey_after_a_knock_finds_the_new_horizon(cli, save, home):
    for tilt_px, horizon in ((0, 0.35), (40, 0.276)):
        photos = [save(f"{n}.jpg", frame(time_s=n, tilt_px=tilt_px)) for n in range(2)]
        assert cli("survey", *photos, *CAMERA).returncode == 0
        assert SettingsStore(home).load()[0].corridor.horizon == pytest.approx(horizon, abs=0.004)


def test_a_refused_survey_saves_nothing(cli, save, home):
    assert "too dark" in cli("survey", save("night.jpg", frame() // 30)).stderr
    assert "--fov" in cli("survey", save("day.jpg", frame()), "--camera-height", 5).stderr
    assert not home.settings.exists()
    assert cli("survey", "day.jpg", "--horizon", 0.35).returncode == 0


def test_a_fixture_cannot_be_accepted_for_another_source(cli, save):
    refusal = cli("survey", "--accept", 1, "--source", save("day.jpg", frame())).stderr
    assert "by itself" in refusal
