"""The crew's pages, in Chromium, by mouse and by touch."""

import zipfile

import numpy as np
import pytest

from console.devtools import rig
from core.photos import encode_jpeg
from data.formats.masks import read_mask
from labeling.store import LabelStore
from tests.e2e.browsing import expect, press, settle


class Hand:
    """Draws on the canvas, in fractions of it."""

    def __init__(self, page, *, touch):
        self.page = page
        self.touch = page.context.new_cdp_session(page) if touch else None

    def drag(self, *points):
        canvas = self.page.locator(".upper-canvas")
        expect(canvas).to_have_count(1)
        box = canvas.bounding_box()
        path = [
            {"x": box["x"] + x * box["width"], "y": box["y"] + y * box["height"]} for x, y in points
        ]
        if self.touch:
            for kind, touches in [
                ("Start", path[:1]),
                *(("Move", [p]) for p in path[1:]),
                ("End", []),
            ]:
                self.touch.send(
                    "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches}
                )
            return
        self.page.mouse.move(**path[0])
        self.page.mouse.down()
        for point in path[1:]:
            self.page.mouse.move(**point)
        self.page.mouse.up()

    def tap(self, *points):
        for point in points:
            self.drag(point)
            self.page.wait_for_timeout(450)


def saved(page, count):
    expect(page.get_by_text(f"Saved, {count} edit")).to_be_visible()
    settle(page)


@pytest.fixture
def crew_console(keep, home, tmp_path, monkeypatch):
    """With no camera to check, and with SAM out of reach."""
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HOME", str(tmp_path / "no-models"))
    return keep(rig.Console(home.root, "--source", f"http://127.0.0.1:{rig.free_port()}/"))


@pytest.mark.parametrize("touch", [False, True], ids=["mouse", "touch"])
def test_a_rotated_phone_photo_is_corrected_reviewed_and_exported(
    new_page, crew_console, shared, home, touch
):
    page = new_page(*((1024, 1200) if touch else ()), has_touch=touch)
    hand = Hand(page, touch=touch)
    page.goto(f"{crew_console.url}/add-photos?who=crew")
    page.locator("input[type=file]").set_input_files(shared / "phone/landscape_6.jpg")
    settle(page)
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.get_by_text("1 added to the labelling queue")).to_be_visible()
    page.get_by_text("Start labelling").click()
    expect(page.locator(".upper-canvas")).to_be_visible()

    press(page, "Clear all")
    press(page, "Horizon")
    hand.tap((0.1, 0.3), (0.9, 0.3))
    saved(page, 2)
    press(page, "Polygon")
    hand.tap((0.1, 0.5), (0.3, 0.5), (0.3, 0.7), (0.1, 0.7), (0.1, 0.5))
    saved(page, 3)
    press(page, "Brush")
    hand.drag((0.5, 0.9), (0.6, 0.9), (0.7, 0.9))
    saved(page, 4)
    press(page, "Eraser")
    hand.drag((0.15, 0.6), (0.2, 0.6), (0.25, 0.6))
    saved(page, 5)
    press(page, "Sky")
    press(page, "Fill the rest")
    press(page, "Undo")
    saved(page, 5)
    press(page, "Redo")
    saved(page, 6)
    press(page, "Obstacle")
    press(page, "Move")
    hand.tap((0.75, 0.25))
    expect(page.get_by_text("Zoom 2×")).to_be_visible()
    settle(page)
    press(page, "Brush")
    hand.drag((0.8, 0.1), (0.8, 0.2), (0.8, 0.3))
    saved(page, 7)
    press(page, "Fit")
    press(page, "Select")
    expect(page.get_by_text("SAM 2.1 could not be loaded")).to_be_visible(timeout=300_000)
    settle(page)
    hand.tap((0.5, 0.42))
    saved(page, 8)
    label = LabelStore(home).label(1)
    assert np.ptp(label.edits[-1].points, axis=0).min() > 0.01
    press(page, "Undo")
    saved(page, 7)
    press(page, "Submit and next")
    expect(page.get_by_text("Nothing is waiting")).to_be_visible()

    page.goto(f"{crew_console.url}/review?who=checker")
    expect(page.get_by_text("There is sky under water")).to_be_visible()
    press(page, "Approve")
    page.goto(f"{crew_console.url}/gallery")
    expect(page.get_by_role("button", name="Open")).to_be_visible()
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Export 1 approved").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        mask = read_mask(archive.read("MaSTr1325_masks_512x384/landscape_6m.png"))
    expected = {
        (0.05, 0.28): 2,
        (0.05, 0.32): 1,
        (0.11, 0.52): 0,
        (0.09, 0.52): 1,
        (0.2, 0.6): 2,
        (0.6, 0.9): 0,
        (0.6, 0.95): 1,
        (0.9, 0.1): 0,
        (0.88, 0.1): 2,
    }
    assert {(x, y): mask[int(y * 384), int(x * 512)] for x, y in expected} == expected
    assert (label.photo.width, label.photo.height) == (600, 450)
    assert [(e.who, e.what) for e in LabelStore(home).events(1)[:2]] == [
        ("checker", "approved"),
        ("crew", "submitted"),
    ]


def test_quick_strokes_a_reload_and_a_kill_lose_nothing(new_page, crew_console, intake, sea):
    intake.add(encode_jpeg(sea), name="sea.jpg")
    page = new_page()
    page.goto(f"{crew_console.url}/label?who=crew")
    expect(page.locator(".upper-canvas")).to_be_visible()
    settle(page)
    hand, places = Hand(page, touch=False), np.linspace(0.1, 0.9, 10).tolist()
    for number, x in enumerate(places):
        hand.drag((x, 0.6), (x, 0.7), (x, 0.8))
        page.wait_for_timeout(number * 30)
    saved(page, 10)
    crew_console.close()
    crew_console.start()
    page.reload()
    saved(page, 10)
    assert all(intake.store.label(1).mask()[378, int(x * 960)] == 0 for x in places)

    second = new_page()
    second.goto(page.url)
    saved(second, 10)
    hand.drag((0.1, 0.9), (0.2, 0.9))
    saved(page, 11)
    Hand(second, touch=False).drag((0.5, 0.9), (0.6, 0.9))
    expect(second.get_by_text("Someone else is on this photo")).to_be_visible()
    saved(second, 12)

    # A key pressed the moment that a stroke ends does not leave the stroke behind.
    Hand(second, touch=False).drag((0.7, 0.9), (0.8, 0.9))
    second.keyboard.press("Enter")
    expect(second.get_by_text("Nothing is waiting")).to_be_visible()
    photo = intake.store.label(1).photo
    assert (photo.applied, photo.status) == (13, "submitted")


def test_sending_back_needs_a_comment_and_deleting_can_be_undone(
    new_page, crew_console, intake, sea
):
    intake.add(encode_jpeg(sea), name="sea.jpg", mask=np.ones((540, 960), "B"))
    page = new_page()
    page.goto(f"{crew_console.url}/review?who=checker")
    press(page, "Send back")
    expect(page.get_by_text("Say what should be changed")).to_be_visible()
    page.get_by_label("Comment").fill("the *sky* is ![missing](x)")
    press(page, "Send back")
    page.goto(f"{crew_console.url}/label")
    expect(page.get_by_text("the *sky* is ![missing](x)")).to_be_visible()
    press(page, "Delete")
    assert not intake.store.photos()
    page.goto(f"{crew_console.url}/gallery")
    page.get_by_text("deleted", exact=True).click()
    press(page, "Restore")
    assert rig.wait_for(intake.store.photos)[0].status == "sent back"


def test_every_click_on_export_gives_the_file(new_page, crew_console, intake, sea):
    intake.add(encode_jpeg(sea), name="sea.jpg", mask=np.ones((540, 960), "B"), approved=True)
    page = new_page()
    page.goto(f"{crew_console.url}/gallery")
    expect(page.get_by_role("button", name="Open")).to_be_visible()
    settle(page)
    for _ in range(25):
        with page.expect_download() as download:
            page.get_by_role("button", name="Export 1 approved").click()
        assert zipfile.is_zipfile(download.value.path())
        page.wait_for_timeout(300)  # Chromium blocks a quicker burst of downloads.
