"""Set up, second step: survey the view, and accept what is scenery."""

import streamlit as st

from console.setup import surveys
from console.setup.draft import Draft
from console.site import Site
from widgets.text import errors_shown, notify, plain


def controls(site: Site, draft: Draft) -> None:
    survey = draft.settings.survey
    st.markdown(
        "The survey watches for half a minute, and learns the horizon, the land and the "
        "landmarks. Do it in daylight, with the camera fixed."
    )
    is_pressed = st.button("Survey again" if survey else "Survey now", type="primary")
    if is_pressed or st.session_state.pop("survey_at_once", False):
        progress = st.progress(0.0, "Watching")
        frames = surveys.frames_from(
            site.engine.frame_after, lambda share: progress.progress(share, "Watching")
        )
        draft.settings = surveys.surveyed(site.home, site.engine.checker, draft.settings, frames)
        draft.apply()
        notify("The survey is saved.")
        st.rerun()
    if survey is None:
        return
    st.markdown("\n".join(f"- {plain(line)}" for line in surveys.findings(draft.settings)))
    if survey.fixtures:
        st.markdown(
            "These stood there all the time. One that is in the way **holds every launch**, "
            "until you accept it as scenery."
        )
    for fixture in survey.fixtures:
        key = f"fixture-{fixture.number}"
        st.session_state[key] = fixture.number in survey.accepted
        st.checkbox(
            plain(f"Accept {fixture.number}: {surveys.describe(fixture, draft.settings)}"),
            key=key,
            on_change=_accept,
            args=(draft, fixture.number, key),
        )


def _accept(draft: Draft, number: int, key: str) -> None:
    if survey := draft.settings.survey:
        draft.change(survey=survey.accepting(number, is_accepted=st.session_state[key]))
        with errors_shown():
            draft.apply()
