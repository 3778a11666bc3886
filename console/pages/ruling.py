"""How a model did against the one before it, as Retrain and Models both show it."""

from pathlib import Path

import streamlit as st

from console.before_after import Comparison, compare_on_site
from core.site.home import Home
from models.evaluation.report import Report
from models.registry import Version
from widgets import lists
from widgets.text import errors_shown, plain

MARKS = {"better": "▲ better", "worse": "▼ worse", "same": "same"}


def show_ruling(home: Home, version: Version, *, with_next_steps: bool = False) -> None:
    report = Report.of(version.gate)
    if report.refusals:
        st.markdown("**Why it was refused**\n\n" + _bullets(report.refusals))
    if with_next_steps:
        st.markdown("**What to do next**\n\n" + _bullets(report.next_steps))
    if report.measures:
        lists.table([each.row() | {"Change": MARKS[each.change]} for each in report.measures])
        st.caption(
            "Your test pictures are about a fifth of the labelled ones. No model trains on them."
        )
    with errors_shown():
        for comparison in _comparisons(home.root, version.name):
            st.markdown(f"**{plain(comparison.words)}**")
            before, after = st.columns(2)
            before.image(comparison.before_jpeg, "Old model", width="stretch")
            after.image(comparison.after_jpeg, "New model", width="stretch")


def _bullets(sentences: list[str]) -> str:
    return "\n".join(f"- {plain(sentence)}" for sentence in sentences)


@st.cache_data(max_entries=4, ttl=600, show_spinner="Drawing before and after")
def _comparisons(root: Path, name: str) -> list[Comparison]:
    return compare_on_site(Home(root), name)
