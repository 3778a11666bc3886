"""The picture beside the controls. It can be tapped and dragged on."""

import base64
from pathlib import Path

import streamlit as st

from console.setup.draft import Draft
from console.setup.gestures import TOOLS, Gesture
from core.classes import Rgb
from core.photos import encode_jpeg

KEY = "set-up-picture"
SCRIPT = Path(__file__).parents[1] / "web/picture.js"
HTML = """<div class="stage"><img alt="The camera's view" draggable="false">
<svg viewBox="0 0 1 1" preserveAspectRatio="none"><path/></svg></div>"""
CSS = """
.stage { position: relative; width: fit-content; line-height: 0; user-select: none }
.stage:not([data-tool=""]) { touch-action: none; cursor: crosshair }
img { max-width: 100%; max-height: 56vh; border-radius: 8px }
svg { position: absolute; inset: 0; width: 100%; height: 100% }
path { fill: none; stroke: #f0f; stroke-width: 2px; vector-effect: non-scaling-stroke }
"""


def show_picture(picture: Rgb, tool: str | None) -> None:
    st.session_state.picture_aspect = len(picture) / picture.shape[1]
    address = f"data:image/jpeg;base64,{base64.b64encode(encode_jpeg(picture)).decode()}"
    component = st.components.v2.component(
        "safelaunch_picture", html=HTML, css=CSS, js=SCRIPT.read_text("utf-8")
    )
    component(key=KEY, data={"picture": address, "tool": tool}, on_gestures_change=lambda: None)


def take_gestures(draft: Draft) -> bool:
    """Applies those that are new to the draft, and says whether there were any."""
    state = st.session_state
    sent = (state.get(KEY) or {}).get("gestures") or []
    new = [each for each in sent if each["at"] > state.get("last_gesture_at", 0)]
    for each in new:
        state.last_gesture_at = each["at"]
        gesture = Gesture(tuple(each["start"]), tuple(each["end"]), state.picture_aspect)
        TOOLS[each["tool"]](draft, gesture)
    return bool(new)
