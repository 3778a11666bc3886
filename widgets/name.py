"""Who is working, for the record."""

import streamlit as st

# The field stands at the right of the header, beside the links to the neighbouring pages.
STYLE = """<style>
.st-key-name-field { position: absolute; top: 0.45rem; right: 0.5rem; z-index: 1 }
</style>"""


def who() -> str:
    return str(st.session_state.get("who") or "").strip() or "unnamed"


def ask_name() -> None:
    """Streamlit forgets a field on any page that lacks it, so the name is kept beside the field.

    It is also kept in the address, so that a reload does not lose it.
    """
    state = st.session_state
    state.setdefault("who", st.query_params.get("who", "")[:60])
    state["name-field"] = state.who
    st.html(STYLE)
    st.text_input(
        "Your name",
        key="name-field",
        on_change=lambda: state.update(who=state["name-field"]),
        max_chars=60,
        width=170,
        icon=":material/person:",
        placeholder="Your name",
        label_visibility="collapsed",
    )
    if st.query_params.get("who", "") != state.who:
        st.query_params["who"] = state.who
