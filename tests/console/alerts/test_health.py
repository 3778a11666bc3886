import logging
from types import SimpleNamespace

from console.alerts.health import Health, HealthLog


def test_a_problem_is_logged_when_it_comes_and_goes_and_a_blip_is_not(caplog):
    caplog.set_level(logging.INFO)
    reading, log = SimpleNamespace(reasons=(), sighting="a frame"), HealthLog()
    for problems in [["A blip."], [], *([f"{mb} MB is free."] for mb in range(9)), [], [], [], []]:
        log.note(Health(reading, [], problems))
    assert caplog.messages == ["2 MB is free.", "No longer so: 2 MB is free."]
