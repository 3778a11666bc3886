"""The operator's pages, in Chromium."""

import json
import re
import signal
from pathlib import Path

import pytest

from console.devtools import rig
from core.photos import encode_jpeg
from labeling.store import LabelStore
from tests.conftest import program
from tests.e2e.browsing import expect, settle


def test_the_live_page_follows_a_boat_and_a_dead_server(new_page, console, camera, clips, home):
    page, requested = new_page(), []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(console.url)
    word = page.locator(".word")
    expect(word).to_have_text("SAFE")
    camera.frames = clips["boat"]
    expect(word).to_have_text("UNSAFE")

    def is_sent():
        """It is refused if the verdict has just expired."""
        with page.expect_response("**/api/page/label") as sending:
            page.get_by_role("button", name="Send this frame").click()
        return sending.value.ok

    rig.wait_for(is_sent)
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
    page.get_by_label("Sound").check()
    page.reload()
    expect(page.get_by_label("Sound")).to_be_checked()

    console.close()
    page.get_by_test_id("stDialog").wait_for(state="attached")
    expect(page.get_by_test_id("stDialog")).to_be_hidden()
    assert [url for url in requested if not url.startswith((console.url, "data:", "blob:"))] == []


def test_the_simulator_says_so_and_leads_to_the_users_own_camera(new_page, keep, home):
    page = new_page()
    page.goto(keep(rig.Console(home.root)).url)
    expect(page.locator(".mark")).to_contain_text("SIMULATION")
    expect(page.locator(".plan")).to_be_visible()
    page.get_by_role("link", name="Use my own camera").click()
    expect(page.get_by_role("button", name="Use this camera")).to_be_visible()
    expect(page).to_have_url(re.compile("/set-up"))


@pytest.mark.parametrize("page_name", ["live", "fleet"])
def test_safe_is_gone_the_moment_that_it_expires(
    new_page, console, keep, home, tmp_path, page_name
):
    """The browser's clock stands still but for our steps, so a slow machine changes nothing."""
    state = console.wait_for("safe") | {"valid_for_s": 0.6, "waited_s": 0, "stamp": 0}
    card = {"site": "tower", "advice": "", "age_s": 0, "thumbnail": None}
    if page_name == "fleet":
        program("mosquitto")
        port = keep(rig.start_broker(tmp_path)).port
        home.settings.write_text(f'[mqtt]\nhost = "127.0.0.1"\nport = {port}\nsite = "tower"')
        rig.wait_for(lambda: b"tower" in console.fetch("/api/page/fleet"))
    answers = {
        "live": json.dumps(state | {"source": "camera", "problems": []}) + "\n",
        "fleet": json.dumps({"problems": [], "sites": [state | card]}),
    }
    page, waiting = new_page(), []
    page.clock.install()
    page.route(f"**/api/page/{page_name}*", lambda route: waiting.append(route))
    page.goto(f"{console.url}/{page_name.replace('live', '')}")
    settle(page)
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 30)
    waiting.clear()
    for _ in range(2000):  # Until it asks anew, with the clock stopped.
        if waiting:
            break
        page.clock.run_for(1)
        page.wait_for_timeout(5)
        page.clock.run_for(0 if waiting else 50)
    waiting[0].fulfill(body=answers[page_name])
    word = page.locator(".word")
    expect(word).to_have_text("SAFE")
    page.clock.run_for(400)
    assert word.text_content() == "SAFE"
    page.clock.run_for(300)
    assert word.text_content() != "SAFE"


def test_the_other_pages_do_their_jobs(new_page, console, camera, boat, home):
    page = new_page()
    console.wait_for("safe")
    page.goto(f"{console.url}/check-photos")
    names = {"=[x](y) <b>.jpg": encode_jpeg(boat), "**empty**.jpg": b""}
    files = [
        {"name": name, "mimeType": "image/jpeg", "buffer": data} for name, data in names.items()
    ]
    page.locator("input[type=file]").set_input_files(files)
    expect(page.get_by_text("UNSAFE =[x](y) _b_.jpg")).to_be_visible()
    expect(page.get_by_text("__empty__.jpg: empty")).to_be_visible()
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    assert "'=[x](y)" in Path(download.value.path()).read_text()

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
    expect(page.get_by_role("button", name="Start")).to_be_disabled()
    assert "Traceback" not in console.log.read_text()
