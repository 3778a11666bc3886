"""Gallery: every photo, progress, class balance and export."""

import json
from collections import Counter
from collections.abc import Mapping
from functools import partial

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from core.classes import CLASS_NAMES
from core.drawing import CLASS_COLOURS, tint
from core.photos import encode_jpeg, fit_within, read_photo
from labeling.exporting import export_zip
from labeling.intake import Intake
from labeling.pages.review import open_in_editor
from labeling.store import LabelStore, Photo, Status
from widgets.files import download_button
from widgets.lists import one_page_of
from widgets.name import who
from widgets.text import errors_shown, plain

PER_PAGE = 12
STATUS_COLOURS = {
    Status.APPROVED: "#14804a",
    Status.SUBMITTED: "#2f6fb5",
    Status.SENT_BACK: "#f5b41e",
    Status.DRAFT: "#9aa5b1",
}


def gallery_page(intake: Intake) -> None:
    store = intake.store
    st.title("Gallery")
    photos = store.photos()
    approved = [photo for photo in photos if photo.status == Status.APPROVED]
    left, right = st.columns(2)
    counts = Counter(photo.status for photo in photos)
    progress = {f"{s} {counts[s]}": (counts[s], colour) for s, colour in STATUS_COLOURS.items()}
    left.plotly_chart(_stacked_bar("Progress", progress), config={"displayModeBar": False})
    shares = np.mean([json.loads(photo.shares) for photo in approved] or [[0] * 4], axis=0)
    balance = {
        f"{name} {share:.0%}": (share, f"rgb{CLASS_COLOURS[value]}")
        for (value, name), share in zip(CLASS_NAMES.items(), shares, strict=True)
    }
    right.plotly_chart(_stacked_bar("Approved pixels", balance), config={"displayModeBar": False})

    with st.container(horizontal=True, vertical_alignment="center"):
        full = st.toggle("Full resolution")
        download_button(
            f"Export {len(approved)} approved as a zip",
            partial(export_zip, store, full_resolution=full),
            "labels.zip",
            disabled=not approved,
        )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        text = st.text_input("Name contains", width=220).casefold()
        show = st.pills("Show", [*Status, "flagged", "model-labelled", "deleted"], format_func=str)
    shown = [
        photo
        for photo in (store.photos(deleted=True) if show == "deleted" else photos)[::-1]
        if text in photo.name.casefold()
        and show in (None, "deleted", photo.status, photo.origin, photo.flagged and "flagged")
    ]
    page = one_page_of(shown, PER_PAGE)
    with st.container(horizontal=True):
        for photo in page:
            with st.container(border=True, width=250, gap="xsmall"):
                _card(store, photo)


def _stacked_bar(title: str, parts: Mapping[str, tuple[float, str]]) -> go.Figure:
    bars = [
        go.Bar(x=[size], name=name, orientation="h", marker_color=colour, hoverinfo="name")
        for name, (size, colour) in parts.items()
    ]
    hidden = {"visible": False, "fixedrange": True}
    return go.Figure(bars).update_layout(
        title=title,
        barmode="stack",
        height=140,
        margin={"l": 0, "r": 0, "t": 30, "b": 0},
        legend={"orientation": "h", "traceorder": "normal"},
        xaxis=hidden,
        yaxis=hidden,
    )


@st.cache_data(max_entries=200, show_spinner=False)
def _thumbnail(_store: LabelStore, photo_id: int, sha256: str, revision: int) -> bytes:
    rgb = fit_within(read_photo(_store.working_path(sha256), side_px=250), 250)
    return encode_jpeg(tint(rgb, _store.label(photo_id).mask((rgb.shape[1], rgb.shape[0])), 0.3))


def _card(store: LabelStore, photo: Photo) -> None:
    with errors_shown():
        st.image(_thumbnail(store, photo.id, photo.sha256, photo.revision))
    st.caption(f"**{plain(photo.name)}**  \n{photo.status}, {photo.origin}")
    with st.container(horizontal=True):
        if not photo.deleted and st.button("Open", key=f"open-{photo.id}"):
            open_in_editor(photo)
        if st.button(
            "Restore" if photo.deleted else "Delete", key=f"bin-{photo.id}", type="tertiary"
        ):
            store.set_deleted(photo.id, not photo.deleted, who=who())
            st.rerun()
