"""Through the pages, in Chromium, with 5,000 photos in the store and a year of history."""

import statistics
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING

from console.devtools.benchmark import Bench, Rows, inputs
from console.devtools.hand import Hand
from console.devtools.made_up_history import fill_journal
from console.devtools.rig import Console, MjpegCamera, chromium, sea_frames
from core.site.home import Home

if TYPE_CHECKING:
    from playwright.sync_api import Page

# The links that lead to each page, and something that shows that it is there.
PAGES = {
    ("Set up",): "text=Preview, not a verdict",
    ("History",): ".timeline[data-span]",
    ("Label",): ".stage img",
    ("Gallery",): "text=Page, of",
    ("Retrain", "Models"): "text=Download its bundle",
    ("Flight", "Pilots"): "text=Collision rate",
    ("Live",): ".live[data-picture=true]",
}
LINKS = ":is(.st-key-menu, .st-key-neighbours) a"
REPEATS = 5


def _seconds(page: Page, act: Callable[[], object], selector: str) -> float:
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
            f"{_seconds(page, partial(page.goto, console.url), PAGES['Live',]):.2f} s",
        )
        for visit in range(2):
            for (*before, name), selector in PAGES.items():
                for entry in before:
                    _seconds(page, partial(_follow, page, entry), f"{LINKS}:has-text('{name}')")
                took_s = _seconds(page, partial(_follow, page, name), selector)
                if visit:
                    yield f"switch to {name}", f"{took_s:.2f} s"
        yield from _labelling(page, console.url)


def _follow(page: Page, link: str) -> None:
    page.locator(LINKS).filter(has_text=link).first.dispatch_event("click")


def _labelling(page: Page, url: str) -> Rows:
    page.goto(f"{url}/label?who=benchmark")
    strokes, photos, reviews = [], [], []
    for _ in range(REPEATS):
        page.wait_for_selector("[data-do=submit]:enabled")
        start, end = Hand(page, touch=False).pixels((0.1, 0.1), (0.3, 0.2))
        page.mouse.move(*start)
        page.mouse.down()
        page.mouse.move(*end, steps=5)
        strokes.append(_seconds(page, page.mouse.up, "text=Saved, 1 edit"))
        photos.append(_seconds(page, partial(page.keyboard.press, "Enter"), "text=No edits yet"))
    yield "a stroke is saved, 12 MP", f"{statistics.median(strokes):.2f} s"
    yield "submit, and the next photo opens", f"{statistics.median(photos):.2f} s"
    _follow(page, "Review")
    for left in range(REPEATS - 1, 0, -1):
        page.wait_for_selector("[data-do=approve]:enabled")
        approve = partial(page.keyboard.press, "a")
        reviews.append(_seconds(page, approve, f"text=of {left} waiting"))
    yield "approve, and the next label opens", f"{statistics.median(reviews):.2f} s"
