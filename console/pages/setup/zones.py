"""Zones are drawn on streamlit-drawable-canvas, over the preview.

Of the library's tools only the free pen answers to touch. So each stroke or tap of the pen is
read as a gesture, and the zone that it makes is painted into the next preview.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import streamlit as st

from console.setup.draft import Draft
from console.setup.gestures import Gesture, draw_zone
from core.classes import Rgb
from core.photos import encode_jpeg, resize

RULER = Path(__file__).parents[1] / "web/ruler.js"
# The library's toolbar would undo and move strokes that have become zones. It cannot be turned
# off, and it catches taps on the canvas's top. So the canvas has a blank strip there, out of view.
STRIP_PX = 40
STYLE = f"""<style>
.st-key-zone-canvas {{ overflow: clip }}
.st-key-zone-canvas > :last-child {{ margin-top: -{STRIP_PX}px }}
</style>"""


@dataclass
class _Canvas:
    number: int
    size_wh: tuple[int, int]
    shows: object  # The zones and corners that its ink stands for.
    taken: list[Any] = field(default_factory=list)  # The strokes that the draft has had.

    @property
    def key(self) -> str:
        return f"zones-{self.number}"


def _drawn(draft: Draft) -> object:
    return draft.settings.ignore, tuple(draft.corners)


def show_zone_canvas(picture: Rgb, draft: Draft) -> None:
    from streamlit_drawable_canvas import st_canvas  # It can only be imported inside a page.

    st.html(STYLE)
    with st.container(key="zone-canvas", gap=None):
        if room_wh := _measure_room():
            scale = min(np.divide(room_wh, picture.shape[1::-1]))
            size_wh = (round(picture.shape[1] * scale), round(len(picture) * scale))
            shown = cv2.copyMakeBorder(
                resize(picture, size_wh), STRIP_PX, 0, 0, 0, cv2.BORDER_CONSTANT
            )
            st_canvas(
                stroke_color="#f0f",
                stroke_width=2,
                background_image=encode_jpeg(shown),
                width=shown.shape[1],
                height=len(shown),
                key=_canvas_for(draft, size_wh).key,
            )


def _measure_room() -> list[int] | None:
    """The canvas must be told its size in pixels."""
    ruler = st.components.v2.component(
        "safelaunch_ruler", html="<div></div>", js=RULER.read_text("utf-8")
    )
    room_wh: list[int] | None = st.session_state.get("ruler", {}).get("room")
    ruler(key="ruler", data={"room": room_wh}, on_room_change=lambda: None)
    return room_wh


def _canvas_for(draft: Draft, size_wh: tuple[int, int]) -> _Canvas:
    """A canvas keeps its ink as long as its key. It is replaced when the ink would mislead."""
    state = st.session_state
    canvas: _Canvas = state.get("zone_canvas") or _Canvas(0, size_wh, None)
    if (canvas.size_wh, canvas.shows) != (size_wh, _drawn(draft)) or canvas.key not in state:
        canvas = state.zone_canvas = _Canvas(canvas.number + 1, size_wh, _drawn(draft))
    return canvas


def take_zones(draft: Draft) -> None:
    """Applies the strokes that are new to the draft."""
    canvas: _Canvas | None = st.session_state.get("zone_canvas")
    sent = canvas and st.session_state.get(canvas.key, {}).get("drawing")
    if not (canvas and sent):
        return
    strokes = [shape["path"] for shape in sent["raw"]["objects"]]
    # The canvas sends all its strokes each time, but starts afresh if the browser has rebuilt it.
    old = len(canvas.taken) if strokes[: len(canvas.taken)] == canvas.taken else 0
    new = [_gesture(stroke, canvas.size_wh) for stroke in strokes[old:]]
    canvas.taken = strokes
    for gesture in new:
        draw_zone(draft, gesture)
    if new and all(gesture.is_tap or gesture.is_loop for gesture in new):
        canvas.shows = _drawn(draft)


def _gesture(stroke: list[Any], size_wh: tuple[int, int]) -> Gesture:
    # The canvas smooths a stroke into curves. Their control points are where the finger was.
    pixels = np.array([step[1:3] for step in stroke]) - (0, STRIP_PX)
    start, *between, end = ((x, y) for x, y in (pixels / size_wh).clip(0, 1).tolist())
    return Gesture(start, end, size_wh[1] / size_wh[0], tuple(between))
