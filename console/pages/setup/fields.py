"""Widgets that always show what the draft holds, however it came to hold it."""

from collections.abc import Callable
from typing import Any

import streamlit as st


def bound(
    widget: Callable[..., Any],
    label: str,
    value: Any,
    take: Callable[[Any], None],
    *arguments: Any,
    **options: Any,
) -> None:
    """`take` gets the new value before the page is drawn again."""
    key = f"field-{label}"
    st.session_state[key] = value
    widget(label, *arguments, key=key, on_change=lambda: take(st.session_state[key]), **options)
