"""Set up, in Chromium, by mouse and by touch."""

import pytest

from console.devtools import rig
from console.devtools.hand import Hand
from core.corridor.geometry import Geometry
from core.site.settings import SettingsStore
from tests import shore
from tests.e2e.browsing import expect, press, settle


def choose(page, name):
    page.get_by_role("radio", name=name).click()
    settle(page)


def choose_tool(page, part, tool):
    choose(page, part)
    expect(page.locator(".stage")).to_have_attribute("data-tool", tool)


def on_picture(page, x, y):
    box = page.locator(".stage img").bounding_box()
    return box["x"] + x * box["width"], box["y"] + y * box["height"]


def drag(page, start, end):
    page.mouse.move(*on_picture(page, *start))
    page.mouse.down()
    page.mouse.move(*on_picture(page, *end), steps=4)
    page.mouse.up()
    settle(page)


def enter(page, label, value):
    page.get_by_label(label, exact=True).fill(str(value))
    page.keyboard.press("Enter")
    settle(page)


def test_an_empty_home_becomes_a_proven_site_on_a_tablet(new_page, keep, camera, home):
    buoy = ("buoy", 0, 40)
    camera.frames = rig.Frames(lambda time_s: shore.frame(buoy, time_s=time_s))
    console, page = keep(rig.Console(home.root)), new_page(820, 1180, has_touch=True)
    page.goto(f"{console.url}/set-up")
    page.get_by_label("Address").fill(f"http://127.0.0.1:{rig.free_port()}/")
    press(page, "Use this camera")
    expect(page.get_by_text("refused the connection")).to_be_visible()
    assert not home.settings.exists()
    for label, text in (("Address", camera.url), ("User name", "crew"), ("Password", "hunter2")):
        page.get_by_label(label, exact=True).fill(text)
    press(page, "Test")
    expect(page.get_by_text("960 × 540 pixels")).to_be_visible()
    press(page, "Use this camera")
    rig.wait_for(lambda: console.wait_for("unsafe")["live"])  # The simulator has its holds too.

    page.goto(console.url)
    page.get_by_role("link", name="Survey now").click()
    expect(page.get_by_text("landmarks prove the aim")).to_be_visible(timeout=120_000)
    assert "hunter2" in home.settings.read_text()
    assert "hunter2" not in page.content()
    console.wait_for("unsafe")
    page.get_by_text("Accept 1: Something on the water ahead").click()
    console.wait_for("safe")

    press(page, "Next: way")
    page.get_by_text("Use a corridor in metres").click()
    enter(page, "Height (m)", 0.3)
    press(page, "Apply")
    expect(page.get_by_text("Nothing was applied")).to_be_visible()
    enter(page, "Height (m)", 5)
    enter(page, "Field of view (°)", 90)
    choose_tool(page, "Landmarks", "landmark")
    true_camera = Geometry(shore.CORRIDOR, 9 / 16).camera
    for number, range_m in enumerate((20, 120), 1):
        page.touchscreen.tap(*on_picture(page, *true_camera.project((0, range_m, 0))))
        enter(page, f"Landmark {number}: distance (m)", range_m)
    press(page, "Use this lens")
    choose(page, "Zones")
    expect(page.locator(".upper-canvas")).to_be_visible()
    settle(page)
    hand = Hand(page, touch=True, picture=".st-key-zone-canvas")
    hand.tap((0.05, 0.05), (0.2, 0.05), (0.1, 0.2), (0.05, 0.05))
    hand.drag((0.8, 0.02), (0.95, 0.02), (0.95, 0.2), (0.8, 0.2), (0.8, 0.1), (0.8, 0.04))
    expect(page.locator(".st-key-zone-canvas")).to_be_in_viewport(ratio=0.99)
    press(page, "Remove zone 2")
    press(page, "Apply")
    rig.wait_for(lambda: SettingsStore(home).load()[0].corridor)
    saved = SettingsStore(home).load()[0]
    assert (saved.corridor.fov_deg, len(saved.ignore[0].points)) == (pytest.approx(62, abs=2), 3)
    assert saved.ignore[0].points[2] == pytest.approx((0.1, 0.2), abs=0.01)
    assert console.wait_for("safe")["clear_to_launch"]

    press(page, "Next: proof")
    expect(page.get_by_text("A kayak is seen all the way, out to 75 m")).to_be_visible()
    enter(page, "Launches", 3)
    press(page, "Rehearse")
    expect(page.get_by_text("Too few launches to tell")).to_be_visible()

    camera.frames = rig.Frames(lambda time_s: shore.frame(time_s=time_s, pan_px=100))
    console.wait_for("camera_moved")

    def is_warned():
        """The page looks once each time that it is drawn, when the verdict may just be stale."""
        choose(page, "Camera")
        choose(page, "Way")
        return page.get_by_text("The camera has moved").is_visible()

    rig.wait_for(is_warned)
    assert "Traceback" not in console.log.read_text()


def test_a_draft_waits_for_apply_which_survives_a_restart_and_a_typo(
    new_page, console, camera, clips, home
):
    camera.frames = clips["boat"]
    page, other = new_page(1024, 768), new_page()
    for tab in (other, page):
        tab.goto(f"{console.url}/set-up")
        choose(tab, "Way")
        choose_tool(tab, "Window", "window")
        expect(tab.get_by_text("Reasons to hold: obstacle")).to_be_visible()
        drag(tab, (0.2, 0.6), (0.8, 0.9))
        expect(tab.get_by_text("Reasons to hold: none")).to_be_visible()
    assert console.wait_for("unsafe")["obstacle_pixels"] > 0
    press(page, "Apply")
    console.wait_for("safe")
    assert SettingsStore(home).load()[0].window.top == pytest.approx(0.6, abs=0.01)
    press(other, "Apply")
    expect(other.get_by_text("Someone else has changed the window")).to_be_visible()
    other.close()

    console.close()
    home.settings.write_text("treshold = 1")
    console.start()
    console.wait_for("settings_invalid")
    page.reload()
    expect(page.get_by_text("treshold: unknown key")).to_be_visible()
    press(page, "Restore the last good settings")
    assert console.wait_for("safe")["obstacle_pixels"] == 0

    choose(page, "Way")
    choose(page, "Window")
    page.get_by_role("slider").nth(2).press("Home")
    expect(page.get_by_text("Reasons to hold: obstacle")).to_be_visible()
    choose(page, "Earlier")
    expect(page.get_by_text("treshold: unknown key")).to_be_visible()
    assert "Traceback" not in console.log.read_text()
