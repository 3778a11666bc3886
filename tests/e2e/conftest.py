import pytest

from core.live.engine import Engine


@pytest.fixture
def start(home):
    engines = []

    def make(source, **settings):
        engines.append(Engine(home, overrides={"source": source, "clear_spell_s": 0.3} | settings))
        engines[-1].start()
        return engines[-1]

    yield make
    for engine in engines:
        engine.stop()
