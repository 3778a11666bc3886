"""Launches and history, with a real console."""

import itertools
import random
import signal
import threading
import time

import httpx
import numpy as np

from console.devtools import rig
from console.devtools.made_up_history import fill_journal
from core.photos import read_photo
from core.record.events import events
from core.site.journal import Journal, local_time
from labeling.store import LabelStore
from tests.conftest import harbour
from tests.e2e.browsing import expect


def safe_second_since(home, start):
    found = (e for e in events(Journal(home.journal), start, 7e9) if e.kind == "safe")
    return next((event.started for event in found), None)


def has_a_boat_at_the_left(rgb, sea):
    """Its white hull, on water that has no such white."""

    def white_px(picture):
        return np.count_nonzero(picture[240:330, :280].min(axis=2) > 200)

    return white_px(rgb) > white_px(sea) + 300


def test_what_passed_in_a_safe_period_is_found_a_minute_later(new_page, keep, home, clips, sea):
    fill_journal(home, 3, holds_a_day=3000)
    camera = keep(rig.MjpegCamera(clips["sea"], fps=5))
    console = keep(rig.Console(home.root, "--source", camera.url))
    page = new_page()
    beside = harbour(("motorboat", -17, 40))  # Outside the window, so the verdict stays safe.
    console.wait_for("safe")
    camera.frames = rig.Frames(lambda time_s: beside.render(time_s).rgb)
    rig.wait_for(lambda: has_a_boat_at_the_left(read_photo(console.fetch("/api/camera.jpg")), sea))
    appeared = int(time.time()) + 1
    passed = rig.wait_for(lambda: time.sleep(0.5) or safe_second_since(home, appeared))
    camera.frames = clips["boat"]

    # Meanwhile, someone launches against a hold.
    page.goto(console.url)
    expect(page.locator(".word")).to_have_text("UNSAFE")
    page.get_by_label("Pilot").fill("<b>Åsa</b>")
    page.get_by_role("button", name="Launch", exact=True).click()
    page.get_by_role("button", name="Launch anyway").click()  # Without a reason, nothing happens.
    page.get_by_label("Why launch against a hold?").fill("Person in the water")
    page.get_by_role("button", name="Launch anyway").click()
    expect(page.locator(".launched")).to_contain_text("Launched against a hold")
    page.goto("about:blank")
    time.sleep(max(0, passed + 60 - time.time()))

    page.goto(f"{console.url}/history")
    page.wait_for_selector(".picture[data-at]")
    page.get_by_label("Go to a time").fill(
        f"{local_time(passed - 1):%Y-%m-%dT%H:%M:%S}".removesuffix(":00")
    )
    page.get_by_role("button", name="+1 s").click()
    expect(page.locator(".picture")).to_have_attribute("data-at", str(passed))
    expect(page.locator(".was")).to_contain_text("was safe")
    page.get_by_role("button", name="Send to labelling").click()
    expect(page.locator(".sent")).to_have_text("Sent to labelling.")
    (photo,) = LabelStore(home).photos()
    assert photo.flagged
    assert has_a_boat_at_the_left(LabelStore(home).working_copy(photo), sea)

    page.get_by_label("Events to list").select_option("launch")
    expect(page.locator(".event")).to_have_count(1)
    page.locator(".event").click()
    expect(page.locator(".launch-facts")).to_contain_text("<b>Åsa</b>")
    expect(page.locator(".launch-facts")).to_contain_text("Person in the water")
    page.wait_for_function(
        "video => video.duration > 10", arg=page.locator("video").element_handle()
    )

    # A drag along the timeline reaches a day with thousands of events.
    page.get_by_role("button", name="Week").click()
    page.get_by_label("Events to list").evaluate("filter => (filter.value = '')")
    box = page.locator(".timeline").bounding_box()
    page.mouse.move(box["x"] + 0.9 * box["width"], box["y"] + 40)
    page.mouse.down()
    page.mouse.move(box["x"] + 0.7 * box["width"], box["y"] + 40, steps=20)
    page.mouse.up()
    expect(page.locator(".empty")).to_contain_text("no longer kept")
    expect(page.locator(".more").first).to_be_visible()
    assert "Traceback" not in console.log.read_text()


def test_every_answered_launch_is_on_record_though_the_console_is_killed(keep, home, clips):
    camera = keep(rig.MjpegCamera(clips["sea"], fps=5))
    console = keep(rig.Console(home.root, "--source", camera.url))
    api, rng = httpx.Client(base_url=console.url, trust_env=False, timeout=60), random.Random(0)
    kills_at, answers = set(rng.sample(range(50, 1000), 4)), []
    scenes = itertools.cycle([("boat", "unsafe"), ("sea", "safe")])

    def launch():
        asked = {"pilot": f"pilot {len(answers)}", "note": "drill"}
        answers.append(api.post("/api/launches", json=asked).raise_for_status().json())

    while len(answers) < 1000:
        if len(answers) % 250 == 0:
            scene, verdict = next(scenes)
            camera.frames = clips[scene]
            console.wait_for(verdict)
        if len(answers) not in kills_at:
            launch()
            continue
        kills_at.remove(len(answers))
        killer = threading.Timer(rng.uniform(0, 0.05), console.signal, [signal.SIGKILL])
        killer.start()
        try:
            while True:  # So that the kill comes in the middle of a request.
                launch()
        except httpx.TransportError:
            killer.join()
            console.start()
    kept = {}
    while batch := api.get("/api/launches", params={"before": min(kept, default="z")}).json():
        kept |= {each["id"]: each for each in batch}
    assert {answer["clear_to_launch"] for answer in answers} == {True, False}
    assert [answer for answer in answers if answer["id"] not in kept] == []
    assert all(kept[answer["id"]].items() <= answer.items() for answer in answers)


def test_a_second_console_on_one_home_is_refused(home, cli):
    with home.claimed():
        done = cli("console", "--no-browser", "--port", rig.free_port())
    assert (done.returncode, "a console is running" in done.stderr) == (2, True)
