"""Set up, third step: what must be clear."""

from dataclasses import astuple

import plotly.graph_objects as go
import streamlit as st

from console.pages.setup.corridor import corridor_controls, landmark_controls
from console.pages.setup.fields import bound
from console.setup import gestures
from console.setup.draft import Draft, differences
from console.site import Site
from core.rules import DEFAULT_WINDOW, MAX_THRESHOLD, PRESETS
from labeling.datasets import approved_pairs
from labeling.store import LabelStore
from models.evaluation.threshold import sweep_thresholds
from widgets import plots
from widgets.text import plain

THRESHOLDS = [
    *range(0, 20),
    *range(20, 100, 5),
    *range(100, 1000, 50),
    *range(1000, MAX_THRESHOLD + 1, 500),
]
# Each part, and what the picture then does under a finger.
TOOLS = {"Corridor": "horizon", "Landmarks": "landmark", "Window": "window", "Zones": "zone"}


def _part() -> str:
    return str(st.session_state.get("way_part") or "Corridor")


def tool_in_use() -> str | None:
    return TOOLS.get(_part())


def controls(site: Site, draft: Draft) -> None:
    parts = {
        "Corridor": corridor_controls,
        "Landmarks": landmark_controls,
        "Window": _window,
        "Zones": _zones,
        "Holding": _holding,
        "Earlier": _earlier,
    }
    st.session_state.way_part = _part()
    st.pills("Part", list(parts), key="way_part", label_visibility="collapsed")
    parts[_part()](site, draft)


def _window(site: Site, draft: Draft) -> None:
    st.caption("Anything in the window holds, however far. Drag on the picture, or slide.")
    if draft.settings.rectangle is None:
        st.caption("There is none now: the corridor has taken its place.")
    left, top, right, bottom = map(float, astuple(draft.settings.window or DEFAULT_WINDOW))

    def across(sides: tuple[float, float]) -> None:
        draft.change(window=gestures.window_between((sides[0], top), (sides[1], bottom)))

    def down(sides: tuple[float, float]) -> None:
        draft.change(window=gestures.window_between((left, sides[0]), (right, sides[1])))

    bound(st.slider, "Left and right", (left, right), across, 0.0, 1.0, step=0.01)
    bound(st.slider, "Top and bottom", (top, bottom), down, 0.0, 1.0, step=0.01)
    with st.container(horizontal=True):
        unset = "No window" if draft.settings.corridor else "The default"
        st.button(unset, on_click=draft.change, kwargs={"window": None})
        st.button("The thesis's", on_click=draft.change, kwargs={"window": PRESETS["thesis"]})


def _zones(site: Site, draft: Draft) -> None:
    st.caption(
        "Nothing in a zone holds a launch, and a surveyed site seldom needs one. Draw round it, "
        "tap its corners, or drag a rectangle."
    )
    with st.container(horizontal=True):
        is_open = len(draft.corners) < 3
        st.button("Close the zone", on_click=gestures.close_zone, args=(draft,), disabled=is_open)
        st.button(
            "Take a corner back",
            on_click=gestures.take_corner_back,
            args=(draft,),
            disabled=not draft.corners,
        )
    zones = draft.settings.ignore
    for number in range(len(zones)):
        others = {"ignore": zones[:number] + zones[number + 1 :]}
        st.button(f"Remove zone {number + 1}", on_click=draft.change, kwargs=others)


def _holding(site: Site, draft: Draft) -> None:
    settings = draft.settings
    bound(
        st.select_slider,
        "Obstacle pixels allowed",
        settings.threshold,
        lambda pixels: draft.change(threshold=pixels),
        sorted({*THRESHOLDS, settings.threshold}),
        help="Counted in a frame 960 pixels long. A buoy at 75 m is about 50.",
    )
    bound(
        st.slider,
        "Clear spell before safe (s)",
        float(settings.clear_spell_s),
        lambda seconds: draft.change(clear_spell_s=seconds),
        0.0,
        max(10.0, settings.clear_spell_s),
        step=0.5,
    )
    bound(
        st.toggle,
        "Depth as a second opinion",
        settings.second_opinion,
        lambda is_on: draft.change(second_opinion=is_on),
        help="It only adds holds, and on real photos most of them are needless.",
    )
    _evidence(site, draft)


def _evidence(site: Site, draft: Draft) -> None:
    if st.button("Measure thresholds on the approved photos"):
        with st.spinner("Checking"), approved_pairs(LabelStore(site.home), most=200) as pairs:
            st.session_state.sweep = sweep_thresholds(site.engine.checker, list(pairs.values()))
    if sweep := st.session_state.get("sweep"):
        lines = [
            go.Scatter(x=sweep.thresholds, y=counts, name=name, line_shape="hv")
            for name, counts in (
                (f"misses of {sweep.blocked}", sweep.misses),
                (f"false holds of {sweep.clear}", sweep.false_holds),
            )
        ]
        axis = {"title": "threshold", "type": "category"}
        plots.show(plots.figure(lines, "", xaxis=axis, legend={"orientation": "h", "y": 1.2}))
        suggested = {"threshold": sweep.suggested}
        st.button(f"Use the suggested {sweep.suggested}", on_click=draft.change, kwargs=suggested)


def _earlier(site: Site, draft: Draft) -> None:
    store = site.engine.store
    earlier = store.earlier()[:100]
    path = st.selectbox("Settings replaced at", earlier, format_func=lambda path: path.stem[:19])
    if path is None:
        st.info("Nothing has been applied yet.")
        return
    settings = store.parse(path.read_bytes(), path)
    st.caption(plain(f"From those in force, they differ in {differences(settings, draft.base)}."))
    st.caption(
        "Today's camera and survey are kept. If either is newer than these settings, today's "
        "height, lens and horizon are kept too."
    )
    st.button("Load as the draft", on_click=draft.load, args=(settings,))
