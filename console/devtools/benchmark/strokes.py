"""Quick strokes by touch, among class changes, zooms and double taps, over a slow network."""

import math
import random
import subprocess
import sys
from contextlib import ExitStack, closing
from dataclasses import dataclass

from console.devtools.benchmark import Bench, Rows, inputs
from console.devtools.hand import Hand, Place
from console.devtools.rig import Console, chromium, wait_for
from core.site.home import Home
from labeling.store import LabelStore

PHOTOS = 5
STROKES_EACH = 40
DELAY_MS = 300
BUSY_PROGRAMS = 2
READY = "[data-do=submit]:enabled"


@dataclass(frozen=True)
class Stroke:
    photo_name: str
    value: int
    start: Place

    def matches(self, other: Stroke) -> bool:
        is_alike = (self.photo_name, self.value) == (other.photo_name, other.value)
        return is_alike and math.dist(self.start, other.start) < 0.005


def scribble(hand: Hand) -> list[Stroke]:
    """Works through the photos without waiting for anything to be saved. Gives what it drew."""
    page, chance, drawn, value = hand.page, random.Random(0), [], 0
    page.wait_for_selector(".stage img")
    hand.delay_network(DELAY_MS)
    for _ in range(PHOTOS):
        page.wait_for_selector(".stage img")
        name = page.locator(".name").inner_text()
        for number in range(1, STROKES_EACH + 1):
            if number % 3 == 0:
                value = chance.randrange(3)
                hand.press(f"[data-do=value][data-value='{value}']")
            if number % 10 == 2:
                hand.pinch((0.5, 0.5), 2)
            elif number % 10 == 7:
                hand.press("[data-do=fit]", times=2)
            page.evaluate("new Promise(requestAnimationFrame)")  # Aim at the picture as zoomed.
            x, y = chance.uniform(0.35, 0.6), chance.uniform(0.35, 0.6)
            path = hand.pixels((x, y), (x + 0.02, y + 0.03), (x + 0.05, y + 0.04))
            drawn.append(Stroke(name, value, (x, y)))
            if number % 13 == 0:  # A double tap on the photo is two dots.
                hand.drag_pixels(path[0])
                hand.drag_pixels(path[0])
                drawn += drawn[-1:] * 2
            hand.drag_pixels(*path)
        page.wait_for_selector(READY)
        hand.press(READY, times=2)
    return drawn


def stored_strokes(store: LabelStore, drawn: list[Stroke]) -> list[Stroke]:
    """Once the browser has sent everything, and in the order in which the photos were drawn on."""
    wait_for(lambda: len(store.photos(status="submitted")) >= PHOTOS, seconds=120)
    names = [stroke.photo_name for stroke in drawn]
    photos = sorted(store.photos(), key=lambda p: names.index(p.name) if p.name in names else -1)
    return [
        Stroke(photo.name, edit.value, edit.points[0])
        for photo in photos
        for edit in store.label(photo.id).in_force
    ]


def measure(bench: Bench) -> Rows:
    """On 12-megapixel photos, beside the live check and programs that keep two cores busy."""
    home = Home(bench.folder)
    inputs.fill_store(home, PHOTOS + 1, real=PHOTOS + 1)
    with chromium() as browser, closing(Console(home.root)) as console, ExitStack() as load:
        for _ in range(BUSY_PROGRAMS):
            busy = load.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"]))
            load.callback(busy.kill)
        page = browser.new_page(viewport={"width": 1024, "height": 768}, has_touch=True)
        page.set_default_timeout(120_000)
        page.goto(f"{console.url}/label?who=benchmark")
        drawn = scribble(Hand(page, touch=True))
        store = LabelStore(home)
        stored = stored_strokes(store, drawn)
    kept = sum(one.matches(other) for one, other in zip(drawn, stored, strict=False))
    yield "strokes and dots kept, with their photo, class and place", f"{kept} of {len(drawn)}"
    yield "edits that nobody drew", str(max(0, len(stored) - len(drawn)))
    yield "photos submitted unseen", str(len(store.photos(status="submitted")) - PHOTOS)
