"""What every page needs: text that stays text, errors as messages, and who is working."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

import streamlit as st

from core.errors import InputError

T = TypeVar("T")


def plain(text: object) -> str:
    """Streamlit reads nearly every string as Markdown. A file name must not become a link."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", str(text))
    # Bare addresses and :emoji: are matched after unescaping, unless an invisible mark splits them.
    return re.sub(r"(:|@|(?<=www)\\\.)(?=\S)", "\\1\u2060", escaped)


@contextmanager
def errors_shown() -> Iterator[None]:
    try:
        yield
    except (InputError, OSError) as error:
        st.error(plain(error), icon=":material/error:")


def download_button(
    label: str, make: Callable[[], bytes | str], name: str, *, disabled: bool = False
) -> None:
    """The file is made on the click. A rerun at that moment would throw its request away."""
    st.download_button(label, make, name, on_click="ignore", disabled=disabled)


def one_page_of(items: Sequence[T], size: int) -> Sequence[T]:
    pages = -(-len(items) // size)
    page = st.number_input(f"Page, of {pages}", 1, pages, width=160) if pages > 1 else 1
    return items[(page - 1) * size : page * size]


def who() -> str:
    return str(st.session_state.get("who") or "").strip() or "unnamed"


def ask_name() -> None:
    """The name is kept in the address, so that a reload does not lose it."""
    st.session_state.who = st.session_state.get("who", st.query_params.get("who", ""))
    top = st.container()
    place = st.sidebar if st.session_state.who else top
    name = place.text_input(
        "Your name",
        key="who",
        max_chars=60,
        width=260,
        placeholder="Your name, for the record",
        label_visibility="collapsed",
    )
    if name and st.query_params.get("who") != name:
        st.query_params["who"] = name


def notify(message: str) -> None:
    """For the next run of the page, since the one under way is about to be replaced."""
    st.session_state.notice = message


def show_notice() -> None:
    if message := st.session_state.pop("notice", None):
        st.toast(plain(message))
