"""Who is working, for the record."""

import streamlit as st


def who() -> str:
    return str(st.session_state.get("who") or "").strip() or "unnamed"


def ask_name() -> None:
    """The name is kept in the address, so that a reload does not lose it."""
    st.session_state.who = st.session_state.get("who", st.query_params.get("who", ""))
    top = st.container()
    place = st.sidebar if st.session_state.who else top
    name = place.text_input(
        "Your name",
        key="who",
        max_chars=60,
        width=260,
        placeholder="Your name, for the record",
        label_visibility="collapsed",
    )
    if name and st.query_params.get("who") != name:
        st.query_params["who"] = name
