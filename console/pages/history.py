"""History: one timeline, the picture of any moment, and the launches."""

import streamlit as st

from console.pages.watching import web_text
from console.site import Site

SCRIPTS = ("times", "timeline", "moment", "events", "page")


def history_page(site: Site) -> None:
    """Scrubbing is far too quick for Streamlit's reruns, so the page asks the console itself."""
    st.components.v2.component(
        "safelaunch_history",
        html=web_text("history/page.html"),
        css=web_text("controls.css", "history/page.css"),
        js=web_text("asking.js", *(f"history/{name}.js" for name in SCRIPTS)),
    )(key="history")
