import shutil
from pathlib import Path

import pytest

from core import InputError, LaunchChecker, Window
from core.site.home import Home
from core.site.journal import Journal
from core.site.settings import SettingsStore
from labeling.store import LabelStore
from models.registry import OURS, Registry
from tests import shore


def test_a_newer_format_is_refused_untouched(home):
    with LabelStore(home).database.open() as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="newer safelaunch"):
        LabelStore(home)


@pytest.mark.slow
def test_a_home_in_the_first_formats_opens_whole(tmp_path):
    from models.training.candidates import (
        build,  # Here, since torch takes seconds to load.
    )

    home = Home(tmp_path / "kept")
    shutil.unpack_archive(Path(__file__).parents[2] / "formats" / "1.zip", home.root)
    settings, _ = SettingsStore(home).load()
    assert (settings.window, settings.threshold) == (Window(0.3, 0.5, 0.7, 1), 5)
    assert (settings.corridor.length_m, settings.mqtt.site) == (75, "Långedrag")
    store = LabelStore(home)
    stored = store.label(1)
    assert (stored.photo.status, stored.photo.origin, len(stored.edits)) == (
        "approved",
        "corrected",
        2,
    )
    assert stored.mask()[150, 160] == 0
    assert store.working_copy(stored.photo).shape == (180, 320, 3)
    journal, started = Journal(home.journal), 1_800_000_000
    verdicts = [journal.state_at(started + n) for n in (-1, 0, 59, 60)]
    assert [state and state.verdict for state in verdicts] == [None, "unsafe", "unsafe", None]
    assert LaunchChecker(home.model_in_use()).first_look.version == Registry(home).in_use()
    assert build(OURS, home.model_in_use()).head.bias.tolist() == [3, 2, 1, 0]


def test_zones_in_the_first_format_open_whole(home):
    home.root.mkdir()
    home.settings.write_text(
        "format = 1\nignore = [{ left = 0.0, top = 0.9, right = 0.2, bottom = 1.0 }]"
    )
    assert SettingsStore(home).load()[0].ignore == (Window(0, 0.9, 0.2, 1),)


def test_a_surveyed_home_opens_whole(tmp_path, checker):
    home = Home(tmp_path / "kept")
    shutil.unpack_archive(Path(__file__).parents[2] / "formats/2.zip", home.root)
    settings, _ = SettingsStore(home).load()
    assert (len(settings.ignore[0].points), settings.survey.accepted) == (3, (1,))
    assert shore.check(checker, settings, shore.frame(("buoy", 0, 40))).verdict == "safe"
    assert shore.check(checker, settings, shore.frame(pan_px=90)).reasons == ["camera_moved"]
