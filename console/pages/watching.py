"""A verdict is never shown in a Streamlit element: those outlive a dead server."""

from pathlib import Path

import streamlit as st

WEB = Path(__file__).with_name("web")
# When the console stops, Streamlit would lay a dialog about the internet over NO SIGNAL.
UNCOVERED = "<style>[data-testid=stDialog] { display: none !important }</style>"


def web_text(*files: str) -> str:
    return "\n".join((WEB / file).read_text("utf-8") for file in files)


def watching_component(name: str, *scripts: str) -> None:
    """Shows `web/NAME.html`, whose script polls the console and expires by itself."""
    st.html(UNCOVERED)
    st.components.v2.component(
        f"safelaunch_{name}",
        html=web_text(f"{name}.html"),
        css=web_text("watch.css", "controls.css", f"{name}.css"),
        js=web_text("watch.js", *scripts, f"{name}.js"),
    )(key=name)
