from concurrent.futures import ThreadPoolExecutor

from core.live.engine import Engine
from core.site.settings import (
    Settings,
)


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
