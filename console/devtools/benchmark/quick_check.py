"""Quick check in Chromium with touch, over a link with 300 ms of delay, beside a live camera."""

import statistics
import time
from contextlib import closing
from itertools import product
from pathlib import Path

import cv2

from console.devtools.benchmark import Bench, Rows
from console.devtools.benchmark.teaching import ANSWERS, WINDOWS, show_briefly
from console.devtools.rig import Console, MjpegCamera, chromium, sea_frames, wait_for
from core.checker import LaunchChecker
from core.photos import read_photo
from core.site.home import SHIPPED_MODEL, Home
from labeling.quick_check.collector import Picker
from labeling.quick_check.moments import Moments

LOOKING_MS = 1500  # A person watches each loop once.
DELAY_MS = 300
# From each tap to the first screen refresh after the next moment is drawn.
STOPWATCH = """root => {
  window.waits = [];
  root.addEventListener("click", event => root.tapped = event.timeStamp, true);
  new MutationObserver(() => requestAnimationFrame(
    () => window.waits.push(performance.now() - root.tapped)
  )).observe(root, {attributeFilter: ["data-moment"]});
}"""


def _fill(home: Home, data: Path) -> None:
    """With real doubts, on frames of 1080p."""
    picker, checker = Picker(home), LaunchChecker(SHIPPED_MODEL)
    for day, (photo, window) in enumerate(product(sorted(data.glob("site/*/*.JPG")), WINDOWS)):
        rgb = cv2.resize(read_photo(photo), (1920, 1080))
        show_briefly(picker, rgb, checker.check(rgb, window), day=day)
        if len(Moments(home).waiting()) > ANSWERS:
            return


def measure(bench: Bench) -> Rows:
    home = Home(bench.folder)
    _fill(home, bench.data)
    with (
        chromium() as browser,
        closing(MjpegCamera(sea_frames(960, boat=False))) as camera,
        closing(Console(home.root, "--source", camera.url)) as console,
    ):
        page = browser.new_page(viewport={"width": 1024, "height": 768}, has_touch=True)
        page.goto(f"{console.url}/quick-check?who=benchmark")
        asking = page.locator(".quick-check[data-state=asking]")
        asking.evaluate(STOPWATCH, timeout=60_000)
        link = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
        session = page.context.new_cdp_session(page)
        session.send("Network.enable")
        session.send("Network.emulateNetworkConditions", link | {"latency": DELAY_MS})
        button = page.locator("[data-answer=nothing]").bounding_box()
        assert button
        started = time.perf_counter()
        for _ in range(ANSWERS):
            page.wait_for_timeout(LOOKING_MS)
            page.touchscreen.tap(button["x"] + 20, button["y"] + 20)
        wait_for(lambda: sum(bool(m.answer) for m in Moments(home).all()) >= ANSWERS)
        took_s = time.perf_counter() - started
        waits_ms = page.evaluate("window.waits")
    yield f"{ANSWERS} answers saved, {LOOKING_MS / 1000:g} s of looking each", f"{took_s:.0f} s"
    median_ms, worst_ms = statistics.median(waits_ms), max(waits_ms)
    yield "tap to the next moment: median, worst", f"{median_ms:.0f} ms, {worst_ms:.0f} ms"
