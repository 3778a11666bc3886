"""Set up: camera, survey, way and proof, with the picture always in view."""

import streamlit as st

from console.pages.setup import camera, proof, survey, way
from console.pages.setup.picture import show_picture, take_gestures
from console.pages.setup.zones import show_zone_canvas, take_zones
from console.setup.draft import Draft
from console.setup.preview import preview
from console.site import Site
from core.drawing import draw_survey
from core.reasons import Reason
from widgets.text import errors_shown, notify, plain

STEPS = ("Camera", "Survey", "Way", "Proof")
PREVIEW_EVERY_S = 1.0
CONTROLS_PX = 540  # On an upright screen. The style fits them to a wide one.


def _go_to(step: str) -> None:
    st.session_state.step = st.session_state.kept_step = step


def _follow_link() -> None:
    """Opens the step that the address names. Only Live's own offer also starts the survey."""
    state, step = st.session_state, st.query_params.pop("step", None)
    was_offered = state.pop("is_survey_offered", False)
    if step in STEPS:
        _go_to(step)
        state.survey_at_once = step == "Survey" and was_offered


def setup_page(site: Site) -> None:
    state = st.session_state
    draft: Draft = state.setdefault("draft", Draft(site.engine))
    take_gestures(draft)
    take_zones(draft)
    draft.follow()
    _follow_link()
    # A widget's value is dropped when its page is left, so the step is kept beside it.
    step = state.get("step") or state.get("kept_step", STEPS[0])
    _go_to(step)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title("Set up", width="content")
        st.segmented_control(
            "Step",
            STEPS,
            format_func=lambda name: f"{STEPS.index(name) + 1}. {name}",
            key="step",
            label_visibility="collapsed",
        )
    with st.container():
        _alarms(site, draft)
    if step == "Proof":
        proof.proof_step(site, draft)
        return
    with st.container(key="set-up"):
        left, right = st.columns([3, 2], gap="medium")
    tool = way.tool_in_use() if step == "Way" else None
    with left:
        if tool == "zone":
            # Streamlit may rebuild a fragment that refreshes, and the canvas would drop a tap.
            _picture(site, draft, step, tool)
        else:
            st.fragment(_picture, run_every=PREVIEW_EVERY_S)(site, draft, step, tool)
        _actions(draft, step)
    with right, st.container(height=CONTROLS_PX, border=False, key="controls"), errors_shown():
        controls = {"Camera": camera.controls, "Survey": survey.controls, "Way": way.controls}
        controls[step](site, draft)


def _alarms(site: Site, draft: Draft) -> None:
    engine = site.engine
    if engine.settings_error:
        st.error(f"Every launch is held: {plain(engine.settings_error)}")
        if st.button("Restore the last good settings", type="primary"):
            draft.discard()
            draft.apply()
            st.rerun()
    elif Reason.CAMERA_MOVED in engine.read().reasons and st.session_state.step != "Survey":
        st.warning("The camera has moved, so the horizon and the scenery are no longer right.")
        st.button("Survey again", type="primary", on_click=_go_to, args=("Survey",))
    for problem in site.problems():
        st.info(plain(problem))


def _picture(site: Site, draft: Draft, step: str, tool: str | None) -> None:
    if take_gestures(draft) or draft.follow():
        st.rerun()
    state, sighting = st.session_state, site.engine.read().sighting
    if sighting and not (state.get("is_held") and "frame" in state):
        state.frame = sighting.frame
    if step == "Survey" and draft.settings.survey:
        show_picture(draw_survey(draft.settings.survey), None)
        st.caption(
            "Blue is scenery. Rings are the landmarks that prove the aim. "
            "A numbered box is a thing that stood there all the time."
        )
    elif "frame" not in state:
        st.info("There is no picture yet. Choose a camera in the first step.")
    else:
        shown = preview(site.engine, draft, state.frame.rgb, tool)
        if tool == "zone":
            show_zone_canvas(shown.picture, draft)
        else:
            show_picture(shown.picture, tool)
        reasons = ", ".join(reason.words for reason in shown.reasons) or "none"
        what = "Preview" if sighting or state.get("is_held") else "Preview of an old picture"
        st.caption(f"{what}, not a verdict. Reasons to hold: {reasons}.")
        st.caption(plain(" ".join(shown.blind_spots)))


def _actions(draft: Draft, step: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        is_applied = step == "Way" and st.button("Apply", type="primary")
        if step == "Way":
            st.button("Discard draft", on_click=draft.discard, disabled=not draft.is_changed)
            st.toggle("Hold this frame", key="is_held")
        following = STEPS[STEPS.index(step) + 1]
        st.button(f"Next: {following.lower()}", on_click=_go_to, args=(following,))
    st.caption("A draft: not in force yet." if draft.is_changed else "These settings are in force.")
    with errors_shown():
        if is_applied:
            draft.apply()
            notify("Applied.")
            st.rerun()
