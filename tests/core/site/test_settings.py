import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import Corridor, InputError, Window
from core.rules import Polygon
from core.site.settings import (
    Mqtt,
    Settings,
    SettingsConflictError,
    SettingsStore,
    from_toml,
    to_toml,
)

windows = st.builds(
    Window, st.floats(0, 0.4), st.floats(0, 0.4), st.floats(0.5, 1), st.floats(0.5, 1)
)


@given(
    st.builds(
        Settings,
        window=st.none() | windows,
        ignore=st.lists(windows | st.just(Polygon(((0, 0), (1, 0), (0.5, 1)))), max_size=3).map(
            tuple
        ),
        threshold=st.integers(0, 5000),
        source=st.text(),
        corridor=st.none() | st.just(Corridor(camera_height_m=3, fov_deg=62, horizon=0.4)),
        mqtt=st.none() | st.just(Mqtt(host="broker", site="Långedrag", password="p")),
    )
)
def test_settings_survive_the_file(settings):
    assert from_toml(to_toml(settings), name="s", surveys=Path()) == settings


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("treshold = 3", "treshold: unknown key"),
        ("Threshold = 3", "Threshold: unknown key"),
        ("[Corridor]\nfov_deg = 62", "Corridor: unknown key"),
        ("ignore = [{Left = 0}]", "ignore.0.Left: unknown key"),
        ("'' = 3", "unknown key"),
        ("threshold = " + "9" * 400, "threshold must be between"),
        ("threshold = " + "9" * 5000, "not valid TOML"),
        ("threshold = -1", "threshold must be between"),
        ("threshold = 'many'", "threshold"),
        ("clear_spell_s = nan", "clear_spell_s"),
        ("[window]\nleft = 0.1\ntop = 0\nright = 1\nbotom = 1", "window.botom: unknown key"),
        ("[corridor]\ncamera_height_m = 3\nfov_deg = 62\nhorizon = 420", "horizon must be"),
        ("threshold = 3\nthreshold = 4\n", "line 2"),
        ("format = 3", "format 3"),
        ("a = " + "[" * 5000, "not valid TOML"),
        ("ignore = [{points = [[0, 0], [1, 1]]}]", "three or more points"),
        ("[survey]\nname = '../x'\naccepted = []", "survey: needs a name"),
        ("", "empty"),
    ],
)
def test_a_typo_is_an_error_that_names_the_key(text, named):
    with pytest.raises(InputError, match=named):
        from_toml(text.encode(), name="settings.toml", surveys=Path())


def test_notepads_file_reads_the_same():
    assert from_toml(
        b"\xef\xbb\xbfsource = 0\r\nthreshold = 4\r\n", name="s", surveys=Path()
    ) == Settings(source="0", threshold=4)


def test_two_drafts_cannot_overwrite_each_other_and_the_past_is_kept(home):
    store = SettingsStore(home)
    settings, revision = store.load()
    store.save(replace(settings, threshold=1), revision=revision)
    with pytest.raises(SettingsConflictError):
        store.save(replace(settings, threshold=2), revision=revision)
    store.save(replace(settings, threshold=3), revision=store.revision())
    assert [store.parse(path.read_bytes(), path).threshold for path in store.earlier()] == [1, 0]
    assert home.settings.stat().st_mode & 0o077 == 0


def test_passwords_stay_out_of_what_is_shown():
    settings = Settings(
        source="rtsp://a:hunter2@b", mqtt=Mqtt(host="b", site="s", password="hunter2")
    )
    assert "hunter2" not in repr(settings) + json.dumps(settings.public())
