"""Through the pages, in Chromium, with 5,000 photos in the store and a year of history."""

import statistics
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING

from console.devtools.benchmark import Bench, Rows, inputs
from console.devtools.made_up_history import fill_journal
from console.devtools.rig import Console, MjpegCamera, chromium, sea_frames
from core.site.home import Home

if TYPE_CHECKING:
    from playwright.sync_api import Page

# Each page, and something that shows that it is there.
PAGES = {
    "Set up": "text=Preview, not a verdict",
    "History": ".timeline[data-span]",
    "Gallery": "text=Page, of",
    "Models": "text=Download its bundle",
    "Pilots": "text=Collision rate",
    "Live": ".live[data-picture=true]",
}
REPEATS = 5


def _seconds(page: "Page", act: Callable[[], object], selector: str) -> float:
    started = time.perf_counter()
    act()
    while not page.locator(selector).count():  # Playwright's own waiting backs off too coarsely.
        if time.perf_counter() - started > 60:
            raise TimeoutError(selector)
        time.sleep(0.01)
    took_s = time.perf_counter() - started
    page.wait_for_timeout(700)
    return took_s


def measure(bench: Bench) -> Rows:
    home = Home(bench.folder)
    inputs.fill_store(home, 5000, real=REPEATS + 1)
    fill_journal(home, 365)
    with (
        chromium() as browser,
        closing(MjpegCamera(sea_frames(1920, boat=False)[:])) as camera,
        closing(Console(home.root, "--source", camera.url)) as console,
    ):
        page = browser.new_page(viewport={"width": 1360, "height": 900})
        yield (
            "first load of Live",
            f"{_seconds(page, partial(page.goto, console.url), PAGES['Live']):.2f} s",
        )
        for visit in range(2):
            for name, selector in PAGES.items():
                link = page.get_by_test_id("stSidebarNavLink").filter(has_text=name)
                took_s = _seconds(page, partial(link.dispatch_event, "click"), selector)
                if visit:
                    yield f"switch to {name}", f"{took_s:.2f} s"
        page.goto(f"{console.url}/label?who=benchmark")
        strokes, photos = [], []
        for _ in range(REPEATS):
            box = page.locator(".upper-canvas").bounding_box()
            assert box
            page.wait_for_timeout(500)
            page.mouse.move(box["x"] + 50, box["y"] + 50)
            page.mouse.down()
            page.mouse.move(box["x"] + 200, box["y"] + 90, steps=5)
            strokes.append(_seconds(page, page.mouse.up, "text=Saved, 1 edit"))
            submit = partial(page.keyboard.press, "Enter")
            photos.append(_seconds(page, submit, "text=No edits yet"))
        yield "a stroke is saved and repainted, 12 MP", f"{statistics.median(strokes):.2f} s"
        yield "submit, and the next photo opens", f"{statistics.median(photos):.2f} s"
