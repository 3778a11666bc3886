"""Live: the verdict now, and what led to it."""

import streamlit as st

from console.pages.setup.page import go_to
from console.pages.watching import watching_component
from console.site import Site
from core.camera.sources import is_simulator
from core.reasons import Reason


def _offer_own_camera() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Use my own camera", type="primary"):
            go_to("Camera")
            st.switch_page(st.session_state.pages["set-up"])
        st.caption("This is a simulated harbour, to try things on. It never clears a launch.")


def _offer_survey(site: Site) -> None:
    has_moved = Reason.CAMERA_MOVED in site.engine.read().reasons
    if site.engine.settings.survey and not has_moved:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Survey now", type="primary"):
            go_to("Survey")
            st.session_state.survey_at_once = True
            st.switch_page(st.session_state.pages["set-up"])
        st.caption(
            "If the camera is meant to point this way, a new survey takes half a minute."
            if has_moved
            else "Without a survey, land in the way holds launches. One takes half a minute."
        )


def live_page(site: Site) -> None:
    if is_simulator(site.engine.settings.source):
        _offer_own_camera()  # On no timer: one that fires during the change of page can blank it.
    else:
        st.fragment(_offer_survey, run_every=2)(site)
    watching_component("live", "asking.js", "launch.js", "live-charts.js")
