"""The operator's pages, in Chromium."""

import re
import signal
from pathlib import Path

import pytest

from console.devtools import rig
from core.photos import encode_jpeg
from core.site.settings import SettingsStore
from labeling.store import LabelStore
from tests.e2e.browsing import expect, press, settle


def test_the_live_page_follows_a_boat_and_a_dead_server(new_page, console, camera, clips, home):
    page, requested = new_page(), []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(console.url)
    word = page.locator(".word")
    expect(word).to_have_text("SAFE")
    camera.frames = clips["boat"]
    expect(word).to_have_text("UNSAFE")
    page.get_by_role("button", name="Send this frame").click()
    expect(page.locator(".sent")).to_have_text("Sent to labelling.")
    assert LabelStore(home).photos()[0].flagged
    camera.frames = clips["sea"]
    for fault, cure in (
        (signal.SIGSTOP, lambda: console.signal(signal.SIGCONT)),
        (signal.SIGKILL, console.start),
    ):
        expect(word).to_have_text("SAFE")
        console.signal(fault)
        expect(word).to_have_text("NO SIGNAL")
        expect(page.locator(".picture")).to_be_hidden()
        cure()
    expect(word).to_have_text("SAFE")

    # Within the very event that wakes the tab, before any timer or answer.
    woken = "word => (document.dispatchEvent(new Event('visibilitychange')), word.textContent)"
    assert word.evaluate(woken) == "NO SIGNAL"
    expect(word).to_have_text("SAFE")
    assert [url for url in requested if not url.startswith((console.url, "data:", "blob:"))] == []


def test_sliders_are_a_draft_until_apply_which_survives_a_restart(
    new_page, console, camera, clips, home
):
    camera.frames = clips["boat"]
    page, other = new_page(), new_page()
    for tab in (other, page):
        tab.goto(f"{console.url}/calibrate")
        expect(tab.get_by_text("Reasons to hold: obstacle")).to_be_visible()
    top = (
        page.get_by_test_id("stSlider")
        .filter(has_text="Top and bottom")
        .get_by_role("slider")
        .first
    )
    for _ in range(6):
        top.press("PageUp")
    expect(page.get_by_text("Reasons to hold: none")).to_be_visible()
    assert console.wait_for("unsafe")["obstacle_pixels"] > 0
    press(page, "Apply")
    console.wait_for("safe")
    assert SettingsStore(home).load()[0].window.top == pytest.approx(0.6)

    press(other, "Apply")
    expect(other.get_by_text("Someone changed the settings")).to_be_visible()
    console.close()
    console.start()
    assert console.wait_for("safe")["obstacle_pixels"] == 0

    page.reload()
    page.get_by_role("tab", name="Earlier").click()
    press(page, "Load as the draft")
    press(page, "Apply")
    assert console.wait_for("unsafe")["obstacle_pixels"] > 0


def test_a_corridor_and_a_zone_are_set_up_on_the_page(new_page, console, home):
    page = new_page()
    console.wait_for("safe")
    page.goto(f"{console.url}/calibrate")
    page.get_by_role("tab", name="Corridor").click()
    page.get_by_text("Use a corridor in metres").click()
    page.get_by_label("Horizon", exact=True).fill("0.3")
    page.keyboard.press("Enter")
    settle(page)
    press(page, "Propose the horizon")
    page.get_by_role("tab", name="Ignore").click()
    press(page, "Add a zone")
    press(page, "Apply")
    saved = rig.wait_for(lambda: home.settings.exists() and SettingsStore(home).load()[0])
    assert saved.corridor.horizon == pytest.approx(0.42, abs=0.01)
    assert (len(saved.ignore), saved.window) == (1, None)
    assert saved.aim is not None
    assert console.wait_for("safe")["suggested_heading_deg"] == 0


def test_the_other_pages_do_their_jobs(new_page, console, camera, boat, home):
    page = new_page()
    console.wait_for("safe")
    page.goto(f"{console.url}/check-photos")
    names = {"=[x](y) <b>.jpg": encode_jpeg(boat), "**empty**.jpg": b""}
    files = [
        {"name": name, "mimeType": "image/jpeg", "buffer": data} for name, data in names.items()
    ]
    page.locator("input[type=file]").set_input_files(files)
    expect(page.get_by_text("=[x](y) _b_.jpg: unsafe")).to_be_visible()
    expect(page.get_by_text("__empty__.jpg: empty")).to_be_visible()
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    assert "'=[x](y)" in Path(download.value.path()).read_text()

    page.goto(f"{console.url}/history")
    page.get_by_text(re.compile(r"\d safe for")).first.click()
    press(page, "This was wrong")
    assert len(rig.wait_for(LabelStore(home).photos)) == 1

    page.goto(f"{console.url}/camera")
    page.get_by_label("Address").fill(camera.url.replace("//", "//crew:hunter2@"))
    press(page, "Test")
    expect(page.get_by_text("It works: 960 × 540")).to_be_visible()
    press(page, "Use this camera")
    page.reload()
    expect(page.get_by_text("In use")).to_contain_text("127.0.0.1")
    assert "hunter2" in home.settings.read_text()
    assert "hunter2" not in page.content()

    page.goto(f"{console.url}/rehearsal")
    page.get_by_label("Launches").fill("12")
    page.keyboard.press("Enter")
    press(page, "Rehearse")
    expect(page.get_by_text("Paths from above")).to_be_visible()
    page.goto(f"{console.url}/landing")
    page.locator("input[type=file]").set_input_files(files[0])
    expect(page.get_by_test_id("stImage")).to_be_visible()
    for path, text in {
        "depth": "from simulation alone",
        "pilots": "Collision rate",
        "models": "Download its bundle",
        "fleet": "needs no broker",
    }.items():
        page.goto(f"{console.url}/{path}")
        expect(page.get_by_text(text).first).to_be_visible()
    page.goto(f"{console.url}/retrain")
    press(page, "Start")
    expect(page.get_by_text("approve 12 more")).to_be_visible()
    assert "Traceback" not in console.log.read_text()
