"""A running site, a camera that fails, and a webhook, all on loopback."""

import itertools
import logging
import random
import socket
import threading
import time
import uuid
from dataclasses import replace
from datetime import UTC, datetime
from types import SimpleNamespace

import numpy as np
import pytest
from fastapi.testclient import TestClient

from console.alerts import courier, service
from console.alerts.contacts import change_contacts
from console.alerts.lifesigns import ping
from console.devtools import rig
from console.devtools.towers import sighting_of
from console.devtools.webhook import Webhook
from console.http.api import create_api
from console.site import Site
from core.errors import InputError
from core.photos import encode_jpeg
from core.reasons import Reason
from core.site.settings import Settings, SettingsStore
from core.site.sun import Position
from tests.console.alerts.test_alarms import DAY, GOTHENBURG, MARCH_NOON, clear_weather, seeing
from tests.e2e.browsing import expect, press
from tests.e2e.engines import until

SECRET = "hunter2"


@pytest.fixture
def hook(keep):
    return keep(Webhook())


def tell(home, hook, **more):
    addresses = {"Duty": f"{hook.url}/{SECRET}?key={SECRET}"}
    change_contacts(home, lambda saved: replace(saved, tower="T", addresses=addresses, **more))


def where_it_is_noon():
    now = datetime.now(UTC)
    return Position(latitude_deg=0, longitude_deg=180 - 15 * (now.hour + now.minute / 60))


def test_each_fault_gives_two_messages_and_health_and_the_log_agree(
    home, hook, camera, clips, sea, caplog, monkeypatch
):
    caplog.set_level(logging.DEBUG)
    settings = Settings(source=camera.url, clear_spell_s=0, position=where_it_is_noon())
    SettingsStore(home).save(settings, revision="none")
    tell(home, hook, fault_after_s=3, heartbeat=f"{hook.url}/{SECRET}", heartbeat_every_s=1)
    noise = np.random.default_rng(0).integers(0, 255, (20, *sea.shape), np.uint8)
    site, disk = Site(home), SimpleNamespace(free_mb=5000)
    monkeypatch.setattr(service, "free_mb", lambda home: disk.free_mb)
    api = TestClient(create_api(site))
    faults = [
        (camera, "mode", "drop", "The camera is lost"),
        (camera, "mode", "freeze", "The picture is frozen"),
        (camera, "frames", [encode_jpeg(sea // 30)], "The picture is dark while the sun is up"),
        (disk, "free_mb", 3, "The disk is full or failing"),
        (camera, "frames", list(map(encode_jpeg, noise)), "The tower cannot tell"),
    ]
    with site.running():
        for thing, part, broken, headline in faults:
            until(site.engine, "safe")
            if "cannot tell" in headline:
                tell(home, hook, no_answer_after_min=0.1)
            whole, before = getattr(thing, part), len(hook.messages)
            setattr(thing, part, broken)
            (start,) = rig.wait_for(lambda before=before: hook.messages[before:])
            assert headline in start["title"]
            health = api.get("/api/health")
            assert health.status_code == 503
            (fault,) = health.json()["faults"]
            assert fault["message"].endswith(start["message"])
            assert fault["message"] in caplog.text
            setattr(thing, part, whole)
            rig.wait_for(lambda before=before: hook.messages[before + 1 :])
            rig.wait_for(lambda: api.get("/api/health").status_code == 200)
    assert [message["type"] for message in hook.messages] == ["failure", "success"] * len(faults)
    assert set(hook.paths) == {f"/{SECRET}?key={SECRET}"}
    assert hook.heartbeats
    assert SECRET not in caplog.text
    holders = [p for p in home.root.rglob("*") if p.is_file() and SECRET.encode() in p.read_bytes()]
    assert holders == [home.alerts]


def stand_in(home, samples, seen):
    """Alerts for an engine whose verdict is the last of `samples`."""

    def read():
        sample = samples[-1]
        sighting = seen if sample.is_checking else None
        return SimpleNamespace(reasons=sample.reasons, sighting=sighting, live=True, detail=None)

    engine = SimpleNamespace(home=home, settings=Settings(position=GOTHENBURG), read=read)
    return service.Alerts(engine, unsaved=lambda: None, problems=list)


def test_a_clear_week_gives_none_and_a_moved_camera_two_despite_outage_and_restart(
    home, hook, monkeypatch, checker, sea
):
    monkeypatch.setattr(service, "free_mb", lambda home: 5000)
    tell(home, hook)
    seen = sighting_of(checker.check(sea))
    chance, samples, moments = random.Random(0), [], itertools.count(MARCH_NOON, 20)

    def live(alerts, seconds, sample=None):
        for moment in itertools.islice(moments, seconds // 20):
            samples[:] = [sample or clear_weather(moment, chance)]
            alerts.step(moment, elapsed_s=20)
        for _ in range(3):
            alerts.outbox.deliver()

    live(alerts := stand_in(home, samples, seen), 7 * DAY)
    assert hook.messages == []
    hook.status = 503
    live(alerts, 600, seeing(Reason.CAMERA_MOVED))
    assert alerts.problems() == [
        "Alerts to Duty are waiting: the service refused it, with status 503."
    ]
    hook.status = 200
    live(alerts := stand_in(home, samples, seen), 600, seeing(Reason.CAMERA_MOVED))
    live(alerts, 600)
    assert hook.titles == ["T: The camera has moved", "T: The camera's aim is right again"]


def test_systemd_is_fed_without_a_camera_and_not_by_a_hung_loop(
    home, hook, camera, keep, monkeypatch
):
    name = f"safelaunch-test-{uuid.uuid4()}"
    systemd = keep(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
    systemd.bind(f"\0{name}")
    systemd.settimeout(60)
    monkeypatch.setenv("NOTIFY_SOCKET", f"@{name}")
    camera.mode, released = "drop", threading.Event()
    site = Site(home, {"source": camera.url})
    with site.running():
        assert systemd.recv(99) == b"READY=1"
        until(site.engine, "camera_lost")
        assert [systemd.recv(99) for _ in range(3)] == [b"WATCHDOG=1"] * 3
        hung = threading.Event()
        site.engine.listeners.append(lambda: (hung.set(), released.wait()))
        camera.mode = "play"
        hung.wait(60)
        systemd.settimeout(3)
        try:
            with pytest.raises(TimeoutError):
                [systemd.recv(99) for _ in range(30)]
        finally:
            released.set()


def test_the_heartbeat_stops_for_a_fault_that_nobody_can_be_told_of(home, hook, camera):
    beat = {"heartbeat": hook.url, "heartbeat_every_s": 1, "fault_after_s": 2}
    change_contacts(home, lambda saved: replace(saved, **beat))
    camera.mode = "drop"
    site = Site(home, {"source": camera.url})
    with site.running():
        rig.wait_for(lambda: site.alerts.faults)
        time.sleep(1.5)
        before = hook.heartbeats
        time.sleep(2.5)
        assert hook.heartbeats == before
        tell(home, hook)
        assert rig.wait_for(lambda: hook.heartbeats > before)


def test_a_failure_names_its_cause_and_not_the_address(hook):
    hook.close()
    with pytest.raises(InputError, match=r"^the service could not be reached$"):
        courier.send(f"{hook.url}/{SECRET}", courier.Message("a", "b", "info"))
    with pytest.raises(InputError, match=r"^the service could not be reached$"):
        ping(f"{hook.url}/{SECRET}")
    with pytest.raises(InputError, match=f"^{courier.UNKNOWN_ADDRESS}$"):
        courier.service_of(f"nothing://{SECRET}")


def test_alerts_are_set_up_and_tested_on_the_page(new_page, console, hook, home):
    page = new_page()
    page.goto(f"{console.url}/alerts")
    page.get_by_role("textbox", name="New address").fill(f"{hook.url}/{SECRET}")
    press(page, "Add")
    press(page, "Test$")
    expect(page.get_by_text("A test message is sent to Webhook")).to_be_visible()
    assert [title.split(": ")[1] for title in hook.titles] == ["Test"]
    page.get_by_role("textbox", name="Heartbeat address").fill(f"{hook.url}/{SECRET}")
    press(page, "Test and use")
    expect(page.get_by_text("It is on")).to_be_visible()
    page.get_by_label("Latitude").fill("57° 40.2' N")
    page.get_by_label("Longitude").fill("11,85")
    press(page, "Save the position")
    expect(page.get_by_text("there now")).to_be_visible()
    assert SettingsStore(home).load()[0].position == GOTHENBURG
    assert SECRET not in page.content() + console.log.read_text()
