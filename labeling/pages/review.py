"""Review: approve submitted labels, one by one or from a contact sheet, or send them back."""

import streamlit as st

from labeling.intake import Intake
from labeling.pages.editor import open_in_editor
from labeling.pages.web_parts import show_part


def review_page(intake: Intake) -> None:
    asked = show_part("review", ("sheet",), view=st.query_params.get("view"))
    if asked.correct:
        open_in_editor(asked.correct)
