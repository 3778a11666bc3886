"""Set up, last step: what these settings see on this site's own frames."""

import streamlit as st

from console.pages.setup.rehearsal import rehearsal_part
from console.setup.draft import Draft
from console.site import Site
from core.drawing import draw_overlay
from core.photos import encode_jpeg
from flight.proof import prove
from widgets.text import plain


def proof_step(site: Site, draft: Draft) -> None:
    if draft.is_changed:
        st.warning("This is about the settings in force. Your draft has not been applied.")
    with st.container():
        if site.engine.settings.survey:
            _proof(site)
        else:
            st.info("Survey first: the proof puts things into the survey's frames.")
    rehearsal_part(site)


def _proof(site: Site) -> None:
    settings, checker = site.engine.settings, site.engine.checker
    if st.session_state.get("proved_with") != (settings, checker):
        progress = st.progress(0.0, "Proving")
        proof = prove(checker, settings, lambda share: progress.progress(share, "Proving"))
        pictures = [(what, encode_jpeg(draw_overlay(result))) for what, result in proof.pictures]
        st.session_state.proof = proof.sentences(), pictures
        st.session_state.proved_with = settings, checker
        progress.empty()
    sentences, pictures = st.session_state.proof
    if settings.corridor is None:
        st.info("With a corridor, this also says how far a swimmer, a kayak and a mast are seen.")
    st.markdown("\n".join(f"- {plain(sentence)}" for sentence in sentences))
    with st.container(key="cards"):
        for what, picture in pictures:
            st.image(picture, what, width="stretch")
