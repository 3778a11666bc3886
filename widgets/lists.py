"""Tables, and long lists a page at a time."""

import math
from collections.abc import Sequence
from typing import Any

import streamlit as st

from core.files.spreadsheet import markdown_table
from widgets.text import plain


def table(rows: list[dict[str, Any]]) -> None:
    """As Markdown: Streamlit's own tables would load pandas, which is 60 MB."""
    st.markdown(markdown_table([{name: plain(cell) for name, cell in row.items()} for row in rows]))


def one_page_of[T](items: Sequence[T], size: int) -> Sequence[T]:
    pages = math.ceil(len(items) / size)
    page = st.number_input(f"Page, of {pages}", 1, pages, width=160) if pages > 1 else 1
    return items[(page - 1) * size : page * size]
