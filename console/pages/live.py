"""Live and Fleet. A verdict is never shown in a Streamlit element: those outlive a dead server."""

from pathlib import Path

import streamlit as st

from console.pages import charts
from console.pages.setup.page import go_to
from console.site import Site
from core.reasons import Reason
from widgets import plots

WEB = Path(__file__).with_name("web")


def _watching_component(name: str) -> None:
    def text(file: str) -> str:
        return (WEB / file).read_text("utf-8")

    st.components.v2.component(
        f"safelaunch_{name}",
        html=text(f"{name}.html"),
        css=text("watch.css"),
        js=text("watch.js") + text(f"{name}.js"),
    )(key=name)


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
    st.fragment(_offer_survey, run_every=2)(site)
    _watching_component("live")

    @st.fragment(run_every=2)
    def recent() -> None:
        reading = site.engine.read()
        corridor = reading.settings.corridor
        strip, *plan = st.columns([3, 2] if corridor else 1)
        with strip:
            plots.show(charts.recent_strip(list(site.recorder.recent), reading.settings.threshold))
        if corridor:
            with plan[0]:
                plots.show(charts.plan_view(reading, corridor))

    recent()


def fleet_page(site: Site) -> None:
    st.title("Fleet")
    if site.engine.settings.mqtt is None:
        st.info(
            "One site needs no broker. To see several, give each an `[mqtt]` table in its settings."
        )
        st.code(
            f'# {site.home.settings}\n[mqtt]\nhost = "broker.example"\nsite = "Långedrag"', "toml"
        )
    _watching_component("fleet")
