"""History and launches: a year on the timeline, and the bytes that a restless day writes."""

import json
import statistics
import time
from collections.abc import Callable
from contextlib import closing
from datetime import date, timedelta
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import psutil

from console.devtools.benchmark import Bench, Rows
from console.devtools.made_up_history import fill_journal
from console.devtools.rig import Console, MjpegCamera, chromium, sea_frames
from core.photos import encode_jpeg, read_photo
from core.record.film import AFTER_S
from core.record.pictures import REEL_S
from core.site.home import Home
from core.site.journal import DAY_S
from core.timing import median_ms

if TYPE_CHECKING:
    from playwright.sync_api import Page

# Timed in the page: from a click or a press until the element has a new value of that attribute.
_TIMER = """([element, attribute]) => {
    const before = element.getAttribute(attribute);
    window.took = new Promise((resolve) => {
        let started;
        addEventListener("pointerdown", () => (started = performance.now()), { once: true, capture: true });
        new MutationObserver(() => {
            if (started && element.getAttribute(attribute) !== before) resolve(performance.now() - started);
        }).observe(element, { attributes: true });
    });
}"""  # noqa: E501
# The component does not exist before the press, so it is looked for in each frame.
_OPENING_TIMER = """() => {
    const isOpen = () => [...document.querySelectorAll(".st-key-history *")].some(
        (element) => element.shadowRoot?.querySelector(".picture[data-at]"));
    window.took = new Promise((resolve) => addEventListener("pointerdown", () => {
        const started = performance.now();
        const look = () => (isOpen() ? resolve(performance.now() - started) : requestAnimationFrame(look));
        look();
    }, { once: true, capture: true }));
}"""  # noqa: E501
OPENINGS = 9


def _restless_frames() -> list[bytes]:
    """Grainy, so that it compresses badly, and with a boat that comes and goes all the time."""
    sea, boat = sea_frames(960, boat=False), sea_frames(960, boat=True)
    rng, frames = np.random.default_rng(0), []
    for number in range(450):
        rgb = read_photo((boat if number % 30 < 4 else sea)[number])
        grain = rng.integers(-12, 13, (*rgb.shape[:2], 1))
        frames.append(encode_jpeg((rgb + grain).clip(0, 255).astype(np.uint8)))
    return frames


def _in_page_s(page: Page, act: Callable[[], object], selector: str, attribute: str) -> float:
    page.evaluate(_TIMER, [page.locator(selector).element_handle(), attribute])
    act()
    took_s = float(page.evaluate("window.took")) / 1000
    page.wait_for_timeout(500)
    return took_s


def _opening(page: Page) -> Rows:
    """From a press in the menu until the timeline and a moment are drawn."""
    entry, times_s = page.locator(".st-key-menu a"), list[float]()
    for _ in range(OPENINGS):
        entry.filter(has_text="Check photos").click()
        page.get_by_role("heading", name="Check photos").wait_for()
        page.wait_for_timeout(500)
        page.evaluate(_OPENING_TIMER)
        entry.filter(has_text="History").click()
        times_s.append(float(page.evaluate("window.took")) / 1000)
    took = f"{statistics.median(times_s):.2f} s, at worst {max(times_s):.2f} s"
    yield "History opens from the menu in", took


def _through_the_page(console: Console) -> Rows:
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1360, "height": 900})
        page.goto(f"{console.url}/check-photos")
        yield from _opening(page)
        box = page.locator(".timeline").bounding_box()
        assert box
        for zoom in ("Year", "Month", "Day", "10 min"):
            page.get_by_role("button", name="Now").click()
            button = page.get_by_role("button", name=zoom, exact=True)
            zoom_s = _in_page_s(page, button.click, ".timeline", "data-span")
            # The closest zoom stays within the minutes that have pictures.
            shares = np.linspace(0.78, 0.94, 9) if zoom == "10 min" else np.linspace(0.1, 0.9, 9)
            places = (box["x"] + share * box["width"] for share in shares)
            presses = (partial(page.mouse.click, x, box["y"] + 40) for x in places)
            scrubs_s = [_in_page_s(page, press, ".picture", "data-at") for press in presses]
            scrubs = f"{statistics.median(scrubs_s):.2f} s, at worst {max(scrubs_s):.2f} s"
            yield f"History at zoom {zoom}", f"opens in {zoom_s:.2f} s; a scrub takes {scrubs}"


def _written(console: Console, *, spells: int) -> Rows:
    """Each spell holds one reel. Quick check adds to some, and ever more seldom as it fills."""
    process, totals = psutil.Process(console.process.pid), list[int]()
    for _ in range(spells + 1):
        time.sleep(REEL_S if totals else 1.5 * REEL_S)
        totals.append(process.io_counters().write_bytes)
    usual = float(np.median(np.diff(totals)))
    yield "written a day, in a scene that never settles", f"{usual * DAY_S / REEL_S / 1e6:.0f} MB"
    besides_mb = (totals[-1] - totals[0] - usual * spells) / 1e6
    yield f"besides that, in the first {spells * REEL_S // 60} minutes", f"{besides_mb:.1f} MB"


def measure(bench: Bench) -> Rows:
    home = Home(bench.folder)
    fill_journal(home, 365)
    yield "a year's journal, 360 holds a day", f"{home.journal.stat().st_size / 1e6:.1f} MB"
    with (
        closing(MjpegCamera(_restless_frames())) as camera,
        closing(Console(home.root, "--source", camera.url)) as console,
    ):
        console.wait_for("unsafe")
        yield from _written(console, spells=60 if bench.large else 12)
        yield from _through_the_page(console)
        days = f"from={date.today() - timedelta(days=365)}"
        for name, path in (("report", "report.html"), ("CSV", "events.csv")):
            started = time.perf_counter()
            console.fetch(f"/api/{path}?{days}")
            yield f"a year's {name}", f"{time.perf_counter() - started:.1f} s"

        launch = json.loads(console.fetch("/api/launches", b""))
        time.sleep(AFTER_S + 3)
        kept_mb = sum(path.stat().st_size for path in home.launches.rglob("*.*")) / 1e6
        yield "a launch on disk", f"{kept_mb:.1f} MB"
        video_ms = median_ms(console.fetch, f"/api/launches/{launch['id']}/video.mp4")
        yield "its video as MP4", f"{video_ms:.0f} ms"
        yield "POST /api/launches", f"{median_ms(console.fetch, '/api/launches', b''):.0f} ms"
