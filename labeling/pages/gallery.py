"""Gallery: every photo, progress, class balance and export."""

import json
import time
from collections import Counter
from collections.abc import Mapping
from functools import partial

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from core.classes import CLASS_NAMES
from core.drawing import CLASS_COLOURS
from core.photos import encode_jpeg
from labeling.exporting import export_zip
from labeling.intake import Intake
from labeling.pages.editor import open_in_editor
from labeling.showing import thumbnail
from labeling.store import LabelStore, Photo, Status
from widgets import plots
from widgets.files import download_button
from widgets.lists import one_page_of
from widgets.name import who
from widgets.text import errors_shown, notify, plain

PER_PAGE = 12
DOUBLE_TAP_S = 0.8
KINDS = [*Status, "flagged", "model-labelled", "quick check", "deleted"]
STATUS_COLOURS = {
    Status.APPROVED: "#14804a",
    Status.SUBMITTED: "#2f6fb5",
    Status.SENT_BACK: "#f5b41e",
    Status.DRAFT: "#9aa5b1",
}


def gallery_page(intake: Intake) -> None:
    store = intake.store
    photos = store.photos()
    approved = [photo for photo in photos if photo.status == Status.APPROVED]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title("Gallery")
        full = st.toggle("Full resolution")
        download_button(
            f"Export {len(approved)} approved as a zip",
            partial(export_zip, store, full_resolution=full),
            "labels.zip",
            disabled=not approved,
        )
    _charts(photos, approved)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        text = st.text_input("Name contains", width=180).casefold()
        kind = st.selectbox("Show", KINDS, None, str, placeholder="all", width=180)
        listed = store.photos(deleted=True) if kind == "deleted" else photos
        shown = [p for p in listed[::-1] if text in p.name.casefold() and _is_of_kind(p, kind)]
        page = one_page_of(shown, PER_PAGE)
    with st.container(horizontal=True):
        for photo in page:
            with st.container(border=True, width=240, gap="xsmall"):
                _card(store, photo)


def _is_of_kind(photo: Photo, kind: str | None) -> bool:
    if kind == "flagged":
        return photo.flagged
    return kind in (None, "deleted", photo.status, photo.origin)


def _charts(photos: list[Photo], approved: list[Photo]) -> None:
    left, right = st.columns(2)
    counts = Counter(photo.status for photo in photos)
    progress = {f"{s} {counts[s]}": (counts[s], colour) for s, colour in STATUS_COLOURS.items()}
    with left:
        plots.show(_stacked_bar("Progress", progress))
    # A partial label is nearly all unknown, and would drown the others.
    whole = [json.loads(photo.shares) for photo in approved if not photo.partial]
    shares = np.mean(whole or [[0] * 4], axis=0)
    balance = {
        f"{name} {share:.0%}": (share, f"rgb{CLASS_COLOURS[value]}")
        for (value, name), share in zip(CLASS_NAMES.items(), shares, strict=True)
    }
    with right:
        plots.show(_stacked_bar("Approved pixels", balance))


def _stacked_bar(title: str, parts: Mapping[str, tuple[float, str]]) -> go.Figure:
    bars = [
        go.Bar(x=[size], name=name, orientation="h", marker_color=colour, hoverinfo="name")
        for name, (size, colour) in parts.items()
    ]
    hidden = {"visible": False, "fixedrange": True}
    return go.Figure(bars).update_layout(
        title=title,
        barmode="stack",
        height=125,
        margin={"l": 0, "r": 0, "t": 30, "b": 0},
        legend={"orientation": "h", "traceorder": "normal"},
        xaxis=hidden,
        yaxis=hidden,
    )


@st.cache_data(max_entries=200, show_spinner=False)
def _thumbnail(_store: LabelStore, photo: Photo) -> bytes:
    return encode_jpeg(thumbnail(_store, _store.label(photo.id))[0])


def _card(store: LabelStore, photo: Photo) -> None:
    with errors_shown():
        st.image(_thumbnail(store, photo))
    st.caption(f"**{plain(photo.name)}**  \n{photo.status}, {photo.origin}")
    with st.container(horizontal=True):
        if not photo.deleted and st.button("Open", key=f"open-{photo.id}"):
            open_in_editor(photo.id)
        st.button(
            "Restore" if photo.deleted else "Delete",
            key=f"bin-{photo.id}",
            type="tertiary",
            on_click=_delete_or_restore,
            args=(store, photo),
        )


def _delete_or_restore(store: LabelStore, photo: Photo) -> None:
    # The next card slides under the finger, and the second tap of a double tap would hit it.
    if time.monotonic() < st.session_state.get("binned_s", -DOUBLE_TAP_S) + DOUBLE_TAP_S:
        return
    with errors_shown():
        store.set_deleted(photo.id, not photo.deleted, who=who())
        notify(f"{'Restored' if photo.deleted else 'Deleted'} {photo.name}.")
    st.session_state.binned_s = time.monotonic()
