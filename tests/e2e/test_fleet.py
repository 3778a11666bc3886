"""Against a real Mosquitto."""

import signal
import subprocess
from dataclasses import replace

import pytest

from console.devtools import rig
from console.site import Site
from core.site.home import Home
from core.site.settings import Mqtt, Settings, SettingsStore
from tests.conftest import program


def settle_in(home, camera, link):
    SettingsStore(home).save(
        Settings(source=camera.url, clear_spell_s=0, mqtt=link), revision="none"
    )
    return home.root


def test_killed_and_frozen_sites_and_a_restarted_broker(keep, new_page, camera, home, tmp_path):
    from playwright.sync_api import expect

    program("mosquitto")
    broker = keep(rig.start_broker(tmp_path))
    link = Mqtt(host="127.0.0.1", port=broker.port, site="<b>Långedrag")
    tower = keep(rig.Console(settle_in(home, camera, link)))
    office = keep(
        rig.Console(settle_in(Home(tmp_path / "office"), camera, replace(link, site="office")))
    )
    page = new_page()
    page.goto(f"{office.url}/fleet")
    word = page.locator(".card", has_text="<b>Långedrag").locator(".word")
    for server, fault, cure in (
        (tower, signal.SIGSTOP, lambda: tower.signal(signal.SIGCONT)),
        (tower, signal.SIGKILL, tower.start),
        (broker, signal.SIGKILL, broker.start),
    ):
        expect(word).to_have_text("SAFE")
        server.signal(fault)
        expect(word).to_have_text("UNKNOWN")
        assert office.wait_for("safe")["clear_to_launch"]
        cure()
    expect(word).to_have_text("SAFE")
    office.signal(signal.SIGSTOP)
    expect(word).to_have_text("NO SIGNAL")


@pytest.mark.parametrize("password", ["right", "wrong"])
def test_tls_and_a_password(keep, camera, home, tmp_path, password):
    for command in (
        f"{program('openssl')} req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem"
        " -subj /CN=localhost -addext subjectAltName=DNS:localhost",
        f"{program('mosquitto_passwd')} -c -b passwords tower right",
    ):
        subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    broker = keep(
        rig.start_broker(
            tmp_path, "certfile cert.pem", "keyfile key.pem", "password_file passwords"
        )
    )
    secret = {
        "username": "tower",
        "password": password,
        "tls": True,
        "ca_file": str(tmp_path / "cert.pem"),
    }
    settle_in(home, camera, Mqtt(host="localhost", port=broker.port, site="a", **secret))
    site = Site(home)
    with site.running():
        if password == "right":
            assert rig.wait_for(
                lambda: [row for row in site.fleet.board.rows() if row["verdict"] == "safe"]
            )
            assert rig.wait_for(lambda: site.fleet.board.thumbnail("a")).startswith(b"\xff\xd8")
        else:
            assert rig.wait_for(lambda: "refused" in str(site.problems()))
            assert rig.wait_for(lambda: site.engine.read().verdict == "safe")
