import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import Corridor, InputError, Window
from core.files.spreadsheet import to_csv
from core.live.engine import Engine
from core.site.journal import Journal, Period, periods_csv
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
        ignore=st.lists(windows, max_size=3).map(tuple),
        threshold=st.integers(0, 5000),
        source=st.text(),
        corridor=st.none() | st.just(Corridor(camera_height_m=3, fov_deg=62, horizon=0.4)),
        mqtt=st.none() | st.just(Mqtt(host="broker", site="Långedrag", password="p")),
    )
)
def test_settings_survive_the_file(settings):
    assert from_toml(to_toml(settings), name="s") == settings


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("treshold = 3", "treshold: unknown key"),
        ("threshold = -1", "threshold must be between"),
        ("threshold = 'many'", "threshold"),
        ("clear_spell_s = nan", "clear_spell_s"),
        ("[window]\nleft = 0.1\ntop = 0\nright = 1\nbotom = 1", "window.botom: unknown key"),
        ("[corridor]\ncamera_height_m = 3\nfov_deg = 62\nhorizon = 420", "horizon must be"),
        ("threshold = 3\nthreshold = 4\n", "line 2"),
        ("format = 2", "format 2"),
        ("", "empty"),
    ],
)
def test_a_typo_is_an_error_that_names_the_key(text, named):
    with pytest.raises(InputError, match=named):
        from_toml(text.encode(), name="settings.toml")


def test_notepads_file_reads_the_same():
    assert from_toml(b"\xef\xbb\xbfsource = 0\r\nthreshold = 4\r\n", name="s") == Settings(
        source="0", threshold=4
    )


def test_two_drafts_cannot_overwrite_each_other_and_the_past_is_kept(home):
    store = SettingsStore(home)
    settings, revision = store.load()
    store.save(replace(settings, threshold=1), revision=revision)
    with pytest.raises(SettingsConflictError):
        store.save(replace(settings, threshold=2), revision=revision)
    store.save(replace(settings, threshold=3), revision=store.revision())
    assert [from_toml(path.read_bytes(), name=path).threshold for path in store.earlier()] == [1, 0]
    assert home.settings.stat().st_mode & 0o077 == 0


def test_passwords_stay_out_of_what_is_shown():
    settings = Settings(
        source="rtsp://a:hunter2@b", mqtt=Mqtt(host="b", site="s", password="hunter2")
    )
    assert "hunter2" not in repr(settings) + json.dumps(settings.public())


def period(started, verdict="safe"):
    return Period(0, started, started, verdict, "", True, "1e10", "{}")


def test_a_period_over_midnight_counts_on_both_days(home):
    journal, evening = Journal(home.journal), datetime(2026, 6, 1, 23).timestamp()
    journal.extend(journal.begin(period(evening), None), evening + 3 * 3600)
    days = (date(2026, 6, 1), date(2026, 6, 2))
    assert journal.availability(*days, live=True) == [
        ("2026-06-01", "safe", 3600),
        ("2026-06-02", "safe", 7200),
    ]
    assert b",10800.0,safe," in periods_csv(journal.periods(*days))


def test_the_cap_drops_the_oldest_snapshots_and_keeps_the_periods(home):
    journal = Journal(home.journal)
    for second in range(40):
        journal.begin(period(1e9 + second), (bytes(50_000), b""))
        journal.trim(1_000_000)
    assert home.journal.stat().st_size <= 1_000_000
    assert (journal.snapshot(1), journal.snapshot(40)) == (None, (bytes(50_000), b""))
    assert len(journal.periods(date(2001, 1, 1), date(2002, 1, 1))) == 40


@pytest.mark.parametrize("name", ["=1+1", "+a", "-a", "@a", "\t=a"])
def test_a_name_is_no_formula(name):
    assert to_csv(["name", "number"], [[name, -1]]).decode().splitlines()[1] == f"'{name},-1"


def test_another_thread_can_read_while_listeners_hear_of_new_settings(home):
    engine, heard = Engine(home), []
    with ThreadPoolExecutor(1) as other:
        engine.listeners.append(lambda: heard.append(other.submit(engine.read).result(30).reasons))
        engine.apply(Settings(threshold=3), revision="none")
    assert heard == [("settings_changed",)]
