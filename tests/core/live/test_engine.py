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
