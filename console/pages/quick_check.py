"""Quick check: one tap for each of the console's doubtful moments."""

from pathlib import Path

import streamlit as st

from console.site import Site
from widgets.name import ask_name, who

WEB = Path(__file__).with_name("web")


def quick_check_page(site: Site) -> None:
    ask_name()
    html, css, js = (
        (WEB / f"quick_check.{kind}").read_text("utf-8") for kind in ("html", "css", "js")
    )
    component = st.components.v2.component("safelaunch_quick_check", html=html, css=css, js=js)
    component(key="quick-check", data={"who": who()})
