import pytest

from console.demo import demo_settings
from console.setup.surveys import surveyed
from console.site import Site
from core import InputError
from core.checker import LaunchChecker
from core.live.engine import Engine
from core.site.home import SHIPPED_MODEL
from core.site.settings import Settings, SettingsStore
from core.site.sun import Position
from data.simulator.camera import welcome_camera
from tests import shore


def test_a_new_home_gets_a_surveyed_corridor_that_clears_and_holds(home):
    settings = Engine(home, without_file=demo_settings(home, {})).settings
    checker, camera = LaunchChecker(SHIPPED_MODEL), welcome_camera()

    def verdict_at(time_s):
        return checker.check_by(camera.render(time_s).rgb, settings, settings.survey).verdict

    assert settings.corridor
    assert settings.survey.scenery
    assert (verdict_at(1), verdict_at(13)) == ("safe", "unsafe")
    assert not home.settings.exists()


def test_it_never_touches_a_camera_or_settings_of_the_users_own(home):
    assert demo_settings(home, {"source": "0"}) == Settings()
    engine = Engine(home, without_file=demo_settings(home, {}))
    engine.apply(Settings(source="0"), revision=SettingsStore(home).revision())
    assert engine.settings == Settings(source="0")
    assert demo_settings(home, {}) == Settings()


def test_saving_the_position_does_not_save_the_simulators_corridor(home):
    site, position = Site(home), Position(latitude_deg=57.67, longitude_deg=11.85)
    site.change_settings(position=None)
    assert site.engine.settings.corridor
    site.change_settings(position=position)
    assert SettingsStore(home).load()[0] == Settings(position=position)


def test_a_real_camera_is_not_surveyed_with_the_simulators_lens(home, checker):
    demo, real = demo_settings(home, {}), [("real.jpg", shore.frame())]
    with pytest.raises(InputError, match="are the simulator's"):
        surveyed(home, checker, demo, real)
    assert surveyed(home, checker, demo, [("later", welcome_camera().render(50).rgb)]).corridor
    own = surveyed(home, checker, demo, real, {"camera_height_m": 3, "fov_deg": 62})
    assert surveyed(home, checker, own, real).corridor == own.corridor
