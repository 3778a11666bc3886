"""Against a real Mosquitto."""

import json
import signal
import subprocess
from dataclasses import replace
from importlib.metadata import version

import pytest

from console.devtools import rig
from console.devtools.towers import Tower, make_certificate, sighting_of
from console.fleet.connection import Connection
from console.fleet.trial import try_broker
from core.errors import InputError
from core.site.home import Home
from core.site.settings import Mqtt, Settings, SettingsStore
from tests.conftest import program
from tests.e2e.browsing import expect, press, settle


def settle_in(home, camera, link):
    SettingsStore(home).save(
        Settings(source=camera.url, clear_spell_s=0, mqtt=link), revision="none"
    )
    return home.root


def test_killed_and_frozen_sites_and_a_restarted_broker(keep, new_page, camera, home, tmp_path):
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


@pytest.fixture
def broker_with(keep, tmp_path):
    """Starts one with these lines in its settings, and gives a link to it."""
    program("mosquitto")
    program("openssl")

    def start(*lines):
        broker = keep(rig.start_broker(tmp_path, "allow_anonymous true", *lines))
        return Mqtt(host="127.0.0.1", port=broker.port, site="a")

    return start


@pytest.fixture
def tower(keep, checker, sea, boat):
    def start(link, *, is_blocked=False):
        return keep(Tower(link, [sighting_of(checker.check(boat if is_blocked else sea))]))

    return start


def card(tower, site, **wanted):
    def find():
        rows = (row for row in tower.link.look()["sites"] if row["site"] == site)
        return next((row for row in rows if wanted.items() <= row.items()), None)

    return rig.wait_for(find)


def trouble(tower, words):
    return rig.wait_for(lambda: words in " ".join(tower.link.look()["problems"]))


@pytest.mark.parametrize(
    ("line", "cause", "does_card_work"),
    [
        ("allow_anonymous false", "refused the user name or the password", False),
        ("acl_file read-only", "does not let this user write", False),
        ("acl_file write-only", "read nothing", False),
        ("retain_available false", "keeps no retained messages", True),
        ("max_packet_size 1000", "too large", True),
        ("message_size_limit 1000", "too large", True),
    ],
)
def test_the_test_and_the_fleet_page_name_what_a_broker_refuses(
    broker_with, tower, tmp_path, line, cause, does_card_work
):
    for right in ("read", "write"):
        (tmp_path / f"{right}-only").write_text(f"topic {right} #\n")
    link = broker_with(line)
    running = tower(link, is_blocked=True)
    running.link.look()
    try:
        said = " ".join(try_broker(link))
    except InputError as error:
        said = str(error)
    assert cause in said
    assert trouble(running, cause)
    if does_card_work:
        assert card(running, "a", verdict="unsafe")


def test_a_broker_that_is_down_or_not_trusted(broker_with, tower, tmp_path):
    link = replace(broker_with(*make_certificate(tmp_path)), tls=True)
    assert trouble(tower(link), "certificate is not trusted")
    link = replace(link, ca_file=str(tmp_path / "cert.pem"))
    assert trouble(tower(link), "for another name")
    assert try_broker(replace(link, host="localhost")) == []
    stopped = rig.start_broker(tmp_path)
    stopped.close()
    assert trouble(tower(Mqtt(host="127.0.0.1", port=stopped.port, site="a")), "It is down")


def test_two_consoles_with_one_name_are_never_safe(broker_with, tower):
    link = broker_with()
    tower(link)
    twin, office = tower(link, is_blocked=True), tower(replace(link, site="office"))
    seen = set()

    def is_office_safe():
        cards = {row["site"]: row for row in office.link.look()["sites"]}
        seen.add(cards.get("a", {}).get("verdict"))
        return cards.get("office", {}).get("verdict") == "safe"

    rig.wait_for(is_office_safe)
    assert "safe" not in seen
    assert rig.wait_for(lambda: "Two consoles" in card(office, "a", verdict="unknown")["advice"])
    twin.close()
    assert card(office, "a", verdict="safe")["upkeep"]["availability"] == 0.975


def test_the_documented_topics_and_that_a_tower_hears_no_others(broker_with, tower, keep):
    link, heard = broker_with(), {}
    program = keep(Connection(link, lambda m: heard.setdefault(m.topic, []).append(m.payload)))
    for leaf in ("verdict", "thumbnail", "status"):
        program.subscribe(f"safelaunch/a/{leaf}")
    program.listen(0.3)
    one, other = tower(link), tower(replace(link, site="b"))
    rig.wait_for(lambda: program.listen(0.1) or len(heard) == 3)
    assert other.link.board.rows() == []
    one.close()
    rig.wait_for(lambda: program.listen(0.1) or b"unknown" in heard["safelaunch/a/verdict"][-1])
    first, *_, last = map(json.loads, heard["safelaunch/a/verdict"])
    assert first.keys() >= one.read().to_json().keys() | {"sent_at"}
    assert last == {"verdict": "unknown"}
    assert heard["safelaunch/a/thumbnail"][0].startswith(b"\xff\xd8")
    assert heard["safelaunch/a/status"] == [b"registered"]


def test_a_tower_stops_listening_when_its_allowance_is_spent(broker_with, tower):
    link = broker_with()
    one, office = tower(link), tower(replace(link, site="office", metered=False))
    card(one, "a")
    one.link.pacer.watching.spend(10**7)
    assert trouble(one, "mobile plan")
    card(office, "office", verdict="safe")
    assert card(office, "a", verdict="was_clear")


def test_the_link_is_set_up_on_the_page(new_page, console, broker_with, home, tmp_path):
    command = [program("mosquitto_passwd"), "-c", "-b", "passwords", "tower", "hunter2"]
    subprocess.run(command, cwd=tmp_path, check=True)
    link = broker_with("password_file passwords", *make_certificate(tmp_path))
    page = new_page()
    page.goto(f"{console.url}/fleet-link")
    typed = {"Broker": "localhost", "User name": "tower", "Password": "no", "This site's name": "Ö"}
    for label, text in typed.items():
        page.get_by_role("textbox", name=label).fill(text)
    page.get_by_role("spinbutton", name="Port").fill(str(link.port))
    page.locator("input[type=file]").set_input_files(tmp_path / "cert.pem")
    settle(page)
    press(page, "Use this broker")
    expect(page.get_by_text("refused the user name or the password")).to_be_visible()
    assert SettingsStore(home).load()[0].mqtt is None
    page.get_by_role("textbox", name="Password").fill("hunter2")
    press(page, "Use this broker")
    page.locator(".st-key-menu a", has_text="Fleet").click()
    expect(page.locator(".card", has_text="Ö").locator(".word")).to_have_text("SAFE")
    expect(page.locator(".card .version")).to_have_text(version("safelaunch"))
    expect(page.locator(".card img")).to_have_js_property("naturalWidth", 240)
