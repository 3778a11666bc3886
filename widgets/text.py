"""Text that stays text, errors as messages, and notices."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from core.errors import InputError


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


def notify(message: str) -> None:
    """For the next run of the page, since the one under way is about to be replaced."""
    st.session_state.notice = message


def show_notice() -> None:
    if message := st.session_state.pop("notice", None):
        st.toast(plain(message))
