"""A verdict is never shown in a Streamlit element: those outlive a dead server."""

from pathlib import Path

import streamlit as st

WEB = Path(__file__).with_name("web")
# When the console stops, Streamlit would lay a dialog about the internet over NO SIGNAL.
UNCOVERED = "<style>[data-testid=stDialog] { display: none !important }</style>"


def watching_component(name: str) -> None:
    """Shows `web/NAME.html`, whose script polls the console and expires by itself."""

    def text(file: str) -> str:
        return (WEB / file).read_text("utf-8")

    st.html(UNCOVERED)
    st.components.v2.component(
        f"safelaunch_{name}",
        html=text(f"{name}.html"),
        css=text("watch.css") + text(f"{name}.css"),
        js=text("watch.js") + text(f"{name}.js"),
    )(key=name)
