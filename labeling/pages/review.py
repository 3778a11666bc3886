"""Review: approve a submitted label, or send it back."""

import numpy as np
import streamlit as st

from core.drawing import tint
from core.photos import encode_jpeg, fit_within
from core.site.journal import local_time
from labeling.edits import rasterise
from labeling.intake import Intake
from labeling.notes import review_notes
from labeling.store import Label, LabelStore, Photo, Status
from widgets.name import who
from widgets.text import errors_shown, notify, plain


def review_page(intake: Intake) -> None:
    store = intake.store
    st.title("Review")
    waiting = {photo.id: photo for photo in store.photos(status=Status.SUBMITTED)}
    if not waiting:
        st.info("Nothing is waiting for review.")
        return
    chosen = st.selectbox(
        f"{len(waiting)} waiting", waiting, format_func=lambda n: f"{waiting[n].name} (no. {n})"
    )
    label = store.label(chosen)
    _pictures(store, label)
    # The photo and its revision are bound as shown: a label that changed since is not approved.
    photo, comment_key = label.photo, f"comment-{label.photo.id}"
    st.text_input("Comment, needed to send it back", key=comment_key, max_chars=1000)
    with st.container(horizontal=True):
        for text, status, key in (
            ("Approve", Status.APPROVED, "A"),
            ("Send back", Status.SENT_BACK, "B"),
        ):
            st.button(
                text,
                key=f"{status}-{photo.id}",
                type="primary" if status is Status.APPROVED else "secondary",
                shortcut=key,
                on_click=_decide,
                args=(store, photo, status, comment_key),
            )
        if st.button("Correct it myself"):
            open_in_editor(photo)
    st.text(
        "\n".join(
            f"{local_time(event.at):%Y-%m-%d %H:%M}  {event.what} by {event.who}  {event.comment}"
            for event in store.events(photo.id)
        )
    )


def open_in_editor(photo: Photo) -> None:
    st.session_state.open_photo = photo.id
    st.session_state.pop("session", None)
    st.switch_page(st.session_state.pages["label"])


def _decide(store: LabelStore, photo: Photo, status: Status, comment_key: str) -> None:
    comment = st.session_state[comment_key]
    with errors_shown():
        store.set_status(photo.id, status, revision=photo.revision, who=who(), comment=comment)
        notify(f"{photo.name}: {status}.")


def _pictures(store: LabelStore, label: Label) -> None:
    rgb = fit_within(store.working_copy(label.photo), 1024)
    first = label.base((rgb.shape[1], rgb.shape[0]))
    mask = rasterise(first, label.edits[: label.photo.applied])
    changed = mask != first
    pictures = {
        "Photo": rgb,
        f"Label ({label.photo.origin})": tint(rgb, mask, 0.4),
        f"Changed: {changed.mean():.1%}": np.where(
            changed[..., None], tint(rgb, mask, 0.7), rgb // 3
        ),
    }
    for column, (caption, picture) in zip(st.columns(3), pictures.items(), strict=True):
        column.image(encode_jpeg(picture), caption, width="stretch")
    for note in review_notes(mask, first):
        st.warning(plain(note), icon=":material/warning:")
