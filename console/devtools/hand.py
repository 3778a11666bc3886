"""A hand on a picture in Chromium, by mouse or by touch, for benchmarks and tests."""

import time
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from playwright.sync_api import Page

Place = tuple[float, float]  # In fractions of the picture, wherever it has been zoomed to.
FINGER_PX = 12
STEP_S = 0.016


class Hand:
    def __init__(self, page: Page, *, touch: bool, picture: str = ".stage img") -> None:
        self.page, self._picture, self.is_touch = page, picture, touch
        self._browser = page.context.new_cdp_session(page)
        self._touches: dict[int, dict[str, Any]] = {}
        # The hand keeps its own time, so that a busy machine does not turn a tap into a long press.
        self.clock_s = time.time()

    def delay_network(self, milliseconds: float, *, offline: bool = False) -> None:
        self._browser.send("Network.enable")
        unlimited = {"downloadThroughput": -1, "uploadThroughput": -1}
        conditions = {"offline": offline, "latency": milliseconds, **unlimited}
        self._browser.send("Network.emulateNetworkConditions", conditions)

    def pixels(self, *places: Place, of: str | None = None) -> list[Place]:
        box = self.page.locator(of or self._picture).bounding_box()
        assert box
        return [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in places]

    def put(self, finger: int, pixel: Place, *, radius_px: float = FINGER_PX) -> None:
        """Puts a finger down, or moves it."""
        kind = "touchMove" if finger in self._touches else "touchStart"
        size = {"radiusX": radius_px, "radiusY": radius_px}
        self._touches[finger] = {"id": finger, "x": pixel[0], "y": pixel[1], **size}
        self._send(kind, list(self._touches.values()))

    def lift(self, finger: int) -> None:
        self._send("touchEnd", [self._touches.pop(finger)])

    def _send(self, kind: str, touches: list[dict[str, Any]]) -> None:
        self.clock_s += STEP_S
        event = {"type": kind, "touchPoints": touches, "timestamp": self.clock_s}
        self._browser.send("Input.dispatchTouchEvent", event)

    def drag(self, *places: Place) -> None:
        self.drag_pixels(*self.pixels(*places))

    def drag_pixels(self, first: Place, *rest: Place) -> None:
        if self.is_touch:
            for pixel in (first, *rest):
                self.put(0, pixel)
            self.lift(0)
            return
        self.page.mouse.move(*first)
        self.page.mouse.down()
        for pixel in rest:
            self.page.mouse.move(*pixel)
        self.page.mouse.up()

    def tap(self, *places: Place) -> None:
        for place in places:
            self.drag(place)

    def press(self, selector: str, *, times: int = 1) -> None:
        """Whether or not the button is ready for it."""
        (middle,) = self.pixels((0.5, 0.5), of=selector)
        for _ in range(times):
            self.drag_pixels(middle)

    def pinch(self, place: Place, factor: float) -> None:
        ((x, y),) = self.pixels(place)
        for reach in (40, 20 + 20 * factor, 40 * factor):
            self.put(0, (x - reach, y))
            self.put(1, (x + reach, y))
        self.lift(0)
        self.lift(1)
