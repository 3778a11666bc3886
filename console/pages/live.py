"""Live: the verdict now, and what led to it."""

import streamlit as st

from console.pages.watching import watching_component
from console.site import Site
from core.camera.sources import is_simulator
from core.reasons import Reason


def _offer_own_camera() -> None:
    _offer(
        "Use my own camera",
        "This is a simulated harbour, to try things on. It never clears a launch.",
        step="Camera",
    )


def _offer_survey(site: Site) -> None:
    has_moved = Reason.CAMERA_MOVED in site.engine.read().reasons
    if has_moved:
        why = "If the camera is meant to point this way, a new survey takes half a minute."
    elif not site.engine.settings.survey:
        why = "Without a survey, land in the way holds launches. One takes half a minute."
    else:
        return
    st.session_state.is_survey_offered = True
    _offer("Survey now", why, step="Survey")


def _offer(label: str, why: str, *, step: str) -> None:
    """A link, since the browser stops a page's timers before it follows one.

    After `st.switch_page`, a timer of the old page can still fire, and blank the new page.
    """
    with st.container(key="offer", horizontal=True, vertical_alignment="center"):
        st.page_link(st.session_state.pages["set-up"], label=label, query_params={"step": step})
        st.caption(why)


def live_page(site: Site) -> None:
    if is_simulator(site.engine.settings.source):
        _offer_own_camera()
    else:
        st.fragment(_offer_survey, run_every=2)(site)
    watching_component("live", "asking.js", "launch.js", "live-charts.js")
