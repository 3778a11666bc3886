from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from unittest.mock import Mock

from core.live.engine import Engine
from core.live.in_force import InForce
from core.rules import Corridor
from core.site.settings import Settings, SettingsStore


def test_another_thread_can_read_while_listeners_hear_of_new_settings(home):
    engine, heard = Engine(home), []
    with ThreadPoolExecutor(1) as other:
        engine.listeners.append(lambda: heard.append(other.submit(engine.read).result(30).reasons))
        engine.apply(Settings(threshold=3), revision="none")
    assert heard == [("settings_changed",)]


def test_a_typo_at_the_start_holds_and_the_last_good_settings_come_back(home):
    Engine(home).apply(Settings(threshold=3), revision="none")
    home.settings.write_text("treshold = 4")
    engine = Engine(home)
    assert (engine.read().reasons, "treshold" in engine.read().detail) == (
        ("settings_invalid",),
        True,
    )
    settings, revision = engine.draft()
    engine.apply(settings, revision=revision)
    assert (engine.settings_error, Engine(home).settings.threshold) == (None, 3)


def test_an_option_that_replaces_a_saved_setting_is_named(home):
    engine = Engine(home, overrides={"threshold": 50})
    engine.apply(Settings(threshold=0), revision="none")
    assert (engine.settings.threshold, engine.overridden()) == (0, [])
    assert Engine(home, overrides={"threshold": 50}).overridden() == ["threshold"]


def test_an_option_does_not_keep_the_horizon_from_before_a_new_survey(home):
    before = Corridor(camera_height_m=5, fov_deg=62, horizon=0.3)
    store = SettingsStore(home)
    store.save(Settings(corridor=before), revision="none")
    in_force = InForce(home, {"corridor": replace(before, heading_deg=10)}, None)
    store.save(Settings(corridor=before, threshold=3), revision=in_force.revision)
    assert in_force.reload()
    assert in_force.settings.corridor.heading_deg == 10
    store.save(Settings(corridor=replace(before, horizon=0.2)), revision=in_force.revision)
    assert in_force.reload()
    assert in_force.settings.corridor.horizon == 0.2


def test_settings_that_fail_in_an_unforeseen_way_hold(home, monkeypatch):
    engine = Engine(home)
    monkeypatch.setattr(SettingsStore, "parse", Mock(side_effect=OverflowError))
    engine.apply(Settings(threshold=3), revision="none")
    assert engine.read().reasons == ("settings_invalid",)
