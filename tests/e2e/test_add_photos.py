"""Add photos, in Chromium."""

import pytest

from console.devtools import rig
from core.photos import encode_png
from labeling.store import LabelStore
from tests.e2e.browsing import expect, press, settle
from tests.labeling.importing.exports import SCENE, labelme, write
from tests.labeling.samples import photo


@pytest.fixture
def page(keep, home, new_page):
    camera = keep(rig.MjpegCamera([photo()], fps=1))
    console = keep(rig.Console(home.root, "--source", camera.url))
    page = new_page(820, 1180)
    page.goto(f"{console.url}/add-photos?who=crew")
    return page


def add(page, paths):
    page.locator("input[type=file]").set_input_files(paths)
    settle(page)
    page.get_by_role("button", name="Add", exact=True).click()


def test_all_photos_arrive_when_the_page_is_left_at_once(page, home, tmp_path):
    folder = write(tmp_path / "in", {f"{n}.jpg": photo(n) for n in range(39)})
    add(page, sorted(folder.iterdir()))
    page.locator(".st-key-neighbours a", has_text="Gallery").click()
    rig.wait_for(lambda: len(LabelStore(home).photos()) == 39, seconds=120)
    page.locator(".st-key-neighbours a", has_text="Add photos").click()
    expect(page.get_by_text("39 added to the labelling queue")).to_be_visible(timeout=60_000)


def test_unclear_labels_are_previewed_and_asked_about(page, home, tmp_path):
    files = {
        "one/a.jpg": photo(1),
        "two/a.jpg": photo(2),
        "two/am.png": encode_png(SCENE),
        "b.jpg": photo(3),
        "b.json": labelme("b.jpg", ["jetty"]),
    }
    add(page, [write(tmp_path, files) / name for name in files])
    expect(page.get_by_text("Labels that wait for your answer: 2")).to_be_visible(timeout=60_000)
    page.reload()
    expect(page.get_by_test_id("stImage")).to_have_count(3, timeout=60_000)
    for choice in ("upload 2", "obstacle"):
        page.get_by_test_id("stRadio").get_by_text(choice).click()
    press(page, "Import the labels")
    expect(page.get_by_text("1 added to the labelling queue, 2 imported")).to_be_visible(
        timeout=60_000
    )
    store = LabelStore(home)
    imported = [each for each in store.photos() if each.origin == "imported"]
    assert {store.original_path(each.file).read_bytes() for each in imported} == {
        photo(2),
        photo(3),
    }
    assert not list(home.labels.glob(".unpacking-*"))
