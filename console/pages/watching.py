"""A verdict is never shown in a Streamlit element: those outlive a dead server."""

from pathlib import Path

import streamlit as st

WEB = Path(__file__).with_name("web")


def watching_component(name: str) -> None:
    """Shows `web/NAME.html`, whose script polls the console and expires by itself."""

    def text(file: str) -> str:
        return (WEB / file).read_text("utf-8")

    st.components.v2.component(
        f"safelaunch_{name}",
        html=text(f"{name}.html"),
        css=text("watch.css"),
        js=text("watch.js") + text(f"{name}.js"),
    )(key=name)
