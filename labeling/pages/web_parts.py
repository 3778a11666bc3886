"""Label and Review are plain HTML and JavaScript, which talk to `labeling.routes` themselves."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import streamlit as st

from labeling.routes import PREFIX
from widgets.name import who

WEB = Path(__file__).with_name("web")
SHARED_SCRIPTS = ("page", "raster", "overlay", "stage", "fingers")


def show_part(name: str, scripts: Sequence[str], **data: Any) -> Any:
    """Shows `web/NAME.html`. The scripts are joined into one, which `web/NAME.js` ends."""

    def text(file: str) -> str:
        return (WEB / file).read_text("utf-8")

    st.html(WEB / "around.css")
    component = st.components.v2.component(
        f"safelaunch_{name}",
        html=text(f"{name}.html"),
        css=text("labelling.css"),
        js="".join(text(f"{script}.js") for script in (*SHARED_SCRIPTS, *scripts, name)),
    )
    return component(
        key=name, data={"routes": PREFIX, "who": who(), **data}, on_correct_change=lambda: None
    )
