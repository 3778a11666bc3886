"""Makes the manual's pictures from the simulator: `python -m console.devtools.pictures DIR`."""

import io
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from PIL import Image

from console.devtools.diagram import corridor_diagram
from console.devtools.made_up_history import fill_journal
from console.devtools.rig import Console, chromium
from core.checker import LaunchChecker
from core.photos import encode_jpeg
from core.site.home import SHIPPED_MODEL, Home
from data.simulator.render import Renderer
from data.simulator.scene import random_scene
from labeling.intake import Intake
from labeling.store import LabelStore

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Page

LAPTOP, TABLET, UPRIGHT_TABLET = (1280, 800), (1024, 768), (820, 1180)
SETTLE_MS = 2500
FILM_S, FILM_STEP_S, FILM_WIDTH_PX = 24, 0.6, 880
FILM_SPEED = 2


def _open(browser: Browser, address: str, size_wh: tuple[int, int], ready: str) -> Page:
    page = browser.new_page(viewport={"width": size_wh[0], "height": size_wh[1]})
    page.goto(address)
    page.wait_for_selector(ready, timeout=120_000)
    return page


def _save(page: Page, path: Path) -> None:
    page.wait_for_timeout(SETTLE_MS)
    page.screenshot(path=path, quality=80)
    page.close()


def _film(page: Page, path: Path) -> None:
    frames: list[bytes] = []
    started_s = time.monotonic()
    while (elapsed_s := time.monotonic() - started_s) < FILM_S:
        time.sleep(max(0, len(frames) * FILM_STEP_S - elapsed_s))
        frames.append(page.screenshot(type="jpeg", quality=92))
    page.close()
    first, *rest = pictures = [Image.open(io.BytesIO(frame)) for frame in frames]
    for picture in pictures:
        picture.thumbnail((FILM_WIDTH_PX, FILM_WIDTH_PX))
    step_ms = round(1000 * FILM_S / len(frames) / FILM_SPEED)
    first.save(path, save_all=True, append_images=rest, duration=step_ms, loop=0, quality=55)


def _fill(home: Home) -> None:
    fill_journal(home, days=3, holds_a_day=40)
    harbour = Renderer(random_scene(7, vessels=4), width_px=1280).render().rgb
    intake = Intake(LabelStore(home), LaunchChecker(SHIPPED_MODEL), "Crew")
    intake.add(encode_jpeg(harbour), name="harbour.jpg")


def make_pictures(folder: Path) -> None:
    (folder / "corridor.jpg").write_bytes(encode_jpeg(corridor_diagram()))
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        _fill(Home(Path(scratch)))
        with closing(Console(Path(scratch))) as console:
            url = console.url
            _film(_open(browser, url, LAPTOP, ".live[data-picture=true]"), folder / "live.webp")
            _save(_open(browser, url, UPRIGHT_TABLET, "[data-look=safe]"), folder / "tablet.jpg")
            set_up = _open(browser, f"{url}/set-up", LAPTOP, "text=3. Way")
            set_up.get_by_text("3. Way").click()
            _save(set_up, folder / "set-up.jpg")
            editor = _open(browser, f"{url}/label?who=Crew", TABLET, "[data-do=submit]:enabled")
            _save(editor, folder / "editor.jpg")
            timeline = _open(browser, f"{url}/history", LAPTOP, ".picture[data-at]")
            _save(timeline, folder / "timeline.jpg")


if __name__ == "__main__":
    make_pictures(Path(sys.argv[1]))
