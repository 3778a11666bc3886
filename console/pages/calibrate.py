"""Calibrate: a draft of the settings, previewed on a frame, and saved only on Apply."""

from dataclasses import astuple, replace
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from console.pages import corridor
from console.site import Site
from core.camera.capture import Frame
from core.corridor.geometry import Geometry
from core.drawing import draw_overlay, draw_range_rings
from core.errors import InputError
from core.photos import encode_jpeg
from core.rules import DEFAULT_WINDOW, MAX_THRESHOLD, PRESETS, Window
from core.site.settings import Settings, from_toml
from core.view.aim import Aim
from labeling.datasets import approved_pairs
from labeling.store import LabelStore
from models.evaluation.threshold import sweep_thresholds
from widgets import plots
from widgets.text import errors_shown, notify, plain

THRESHOLDS = [
    *range(0, 20),
    *range(20, 100, 5),
    *range(100, 1000, 50),
    *range(1000, MAX_THRESHOLD + 1, 500),
]
PREVIEW_EVERY_S = 1.0


def _begin_draft(settings: Settings, revision: str | None = None) -> None:
    """Widgets take their first values from it. New keys make them start again."""
    state = st.session_state
    state.draft, state.draft_number = settings, state.get("draft_number", 0) + 1
    state.draft_revision = revision or state.draft_revision


def _key(name: str) -> str:
    return f"{name}-{st.session_state.draft_number}"


def _change(**changes: Any) -> None:
    _begin_draft(replace(st.session_state.edited, **changes))


def calibrate_page(site: Site) -> None:
    engine, state = site.engine, st.session_state
    st.title("Calibrate")
    if "hold" not in state or "draft" not in state:
        # Back from another page: carry on with an unfinished draft, or start from what is in force.
        _begin_draft(*((state.edited,) if state.get("is_changed") else engine.draft()))
    picture, controls = st.columns([3, 2], gap="medium")
    with picture:
        preview, actions = (
            st.container(),
            st.container(horizontal=True, vertical_alignment="center"),
        )
    with actions:
        if not st.toggle("Hold this frame", state.get("is_held", False), key="hold"):
            state.is_held = False
        elif not state.get("is_held"):
            state.is_held = "frame" in state
    frame = _frame(site)
    with controls:
        tabs = st.tabs(["Window", "Corridor", "Ignore", "Evidence", "Earlier"])
        with tabs[0]:
            changes = _window_controls(state.draft)
        with tabs[1]:
            changes["corridor"] = corridor.controls(
                site, state.draft.corridor, frame, _key, _change
            )
        with tabs[2]:
            changes["ignore"] = _zone_controls(state.draft)
        state.edited = replace(state.draft, **changes)
        with tabs[3], errors_shown():
            _evidence(site)
        with tabs[4], errors_shown():
            _earlier(site)
    state.is_changed = state.edited != engine.settings
    with preview:
        st.fragment(_preview, run_every=None if state.is_held else PREVIEW_EVERY_S)(site)
    with actions:
        apply = st.button("Apply", type="primary")
        st.button("Discard draft", on_click=lambda: _begin_draft(*engine.draft()))
        st.caption(
            "A draft: not in force yet." if state.is_changed else "These settings are in force."
        )
    with picture, errors_shown():
        if apply:
            engine.apply(replace(state.edited, aim=_aim(site)), revision=state.draft_revision)
            _begin_draft(*engine.draft())
            notify("Applied.")
            st.rerun()


def _frame(site: Site) -> Frame | None:
    if not st.session_state.get("is_held"):
        sighting = site.engine.read().sighting
        st.session_state.frame = sighting.frame if sighting else None
    frame: Frame | None = st.session_state.get("frame")
    return frame


def _aim(site: Site) -> Aim | None:
    """Of the frame that the draft was judged on. Without a clear one, the old aim stands."""
    frame: Frame | None = st.session_state.frame
    if frame is None:
        return st.session_state.edited.aim  # type: ignore[no-any-return]
    if not frame.live:
        return None
    result = site.engine.checker.check_by(frame.rgb, st.session_state.edited)
    return Aim.of(result.evidence) if result.is_seen_clearly else st.session_state.edited.aim


def _preview(site: Site) -> None:
    frame, draft = _frame(site), st.session_state.edited
    if frame is None:
        st.info("There is no fresh frame to preview on. See the Camera page.")
        return
    result = site.engine.checker.check_by(frame.rgb, draft)
    overlay = draw_overlay(result)
    if draft.corridor:
        draw_range_rings(overlay, Geometry(draft.corridor, overlay.shape[0] / overlay.shape[1]))
        corridor.mark_landmark(overlay, _key)
    st.image(encode_jpeg(overlay), width="stretch")
    st.caption(
        f"Preview, not a verdict: {result.obstacle_pixels} obstacle pixels, "
        f"{draft.threshold} allowed. Reasons to hold: {plain(', '.join(result.reasons) or 'none')}."
    )


def _rectangle(window: Window, name: str) -> Window:
    left, top, right, bottom = map(float, astuple(window))
    left, right = st.slider("Left and right", 0.0, 1.0, (left, right), 0.01, key=_key(f"{name}x"))
    top, bottom = st.slider("Top and bottom", 0.0, 1.0, (top, bottom), 0.01, key=_key(f"{name}y"))
    left, top = min(left, 0.99), min(top, 0.99)
    return Window(left, top, max(right, left + 0.01), max(bottom, top + 0.01))


def _window_controls(draft: Settings) -> dict[str, Any]:
    window: Window | None = _rectangle(draft.window or DEFAULT_WINDOW, "window")
    if draft.window is None and window == DEFAULT_WINDOW:
        window = None
    with st.container(horizontal=True):
        st.button(
            "Default", on_click=_change, kwargs={"window": None}, help="With a corridor: no window."
        )
        st.button("The thesis's window", on_click=_change, kwargs={"window": PRESETS["thesis"]})
    steps = sorted({*THRESHOLDS, draft.threshold})
    return {
        "window": window,
        "threshold": st.select_slider(
            "Obstacle pixels allowed",
            steps,
            draft.threshold,
            key=_key("threshold"),
            help="Counted in a frame 960 pixels long. A buoy at 75 m is about 50.",
        ),
        "clear_spell_s": st.slider(
            "Clear spell before safe (s)",
            0.0,
            max(10.0, draft.clear_spell_s),
            float(draft.clear_spell_s),
            0.5,
            key=_key("spell"),
        ),
        "second_opinion": st.toggle(
            "Depth as a second opinion",
            draft.second_opinion,
            key=_key("depth"),
            help="It only adds holds, and on real photos most of them are needless.",
        ),
    }


def _zone_controls(draft: Settings) -> tuple[Window, ...]:
    st.caption("Nothing in an ignored zone holds a launch. Use them for the ramp or a timestamp.")
    zones = []
    for index, zone in enumerate(draft.ignore):
        with st.container(border=True):
            zones.append(_rectangle(zone, f"zone{index}"))
            st.button("Remove", key=_key(f"remove{index}"), on_click=_remove_zone, args=(index,))
    added = (*zones, Window(0, 0.9, 0.2, 1))
    st.button("Add a zone", on_click=_change, kwargs={"ignore": added})
    return tuple(zones)


def _remove_zone(index: int) -> None:
    zones = st.session_state.edited.ignore
    _change(ignore=zones[:index] + zones[index + 1 :])


def _evidence(site: Site) -> None:
    st.caption(
        "Misses and false holds at each threshold, over windows cut from the approved photos."
    )
    if st.button("Measure"):
        with (
            st.spinner("Checking the approved photos"),
            approved_pairs(LabelStore(site.home), most=200) as pairs,
        ):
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
        st.button(
            f"Use the suggested {sweep.suggested}",
            on_click=_change,
            kwargs={"threshold": sweep.suggested},
        )


def _earlier(site: Site) -> None:
    earlier = site.engine.store.earlier()[:100]
    path = st.selectbox("Settings replaced at", earlier, format_func=lambda path: path.stem[:19])
    if path is None:
        raise InputError("Nothing has been applied yet.")
    settings = from_toml(path.read_bytes(), name=path.name)
    st.json(settings.public(), expanded=1)
    now = site.engine.settings
    restored = replace(settings, source=now.source, mqtt=now.mqtt)
    st.button("Load as the draft", on_click=lambda: _begin_draft(restored, site.engine.draft()[1]))
