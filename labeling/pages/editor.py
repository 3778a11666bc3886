"""Label: correct the model's pre-label, one photo after another."""

import streamlit as st

from labeling.intake import Intake
from labeling.pages.web_parts import show_part


def editor_page(intake: Intake) -> None:
    # The editor keeps the photo's number in the address, so a reload comes back to it.
    asked = st.query_params.get("photo", "")
    photo_id = int(asked) if asked.isdecimal() and len(asked) < 12 else None
    show_part("editor", ("outbox", "label", "tools", "state"), photo=photo_id)


def open_in_editor(photo_id: int) -> None:
    """Only for pages without a timer: one that fires during the change would blank the editor."""
    st.switch_page(st.session_state.pages["label"], query_params={"photo": str(photo_id)})
