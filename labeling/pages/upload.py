"""Add photos: many at once or a zip, with or without labels."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.files.archives import free_name, safe_name
from labeling.importing import import_paths, summary
from labeling.intake import Intake, Receipt


@contextmanager
def on_disk(uploads: Sequence[UploadedFile]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        for upload in uploads:
            free_name(Path(folder, safe_name(upload.name))).write_bytes(upload.getbuffer())
        yield Path(folder)


def upload_page(intake: Intake) -> None:
    st.title("Add photos")
    st.caption(
        "Photos or a zip. Labels may come along: MaSTr1325 or red, green and blue masks, "
        "Label Studio or labelme JSON. They then wait in Review."
    )
    with st.form("upload", clear_on_submit=True, border=False):
        uploads = st.file_uploader("Photos, masks, JSON or a zip", accept_multiple_files=True)
        go = st.form_submit_button("Add", type="primary")
    if go and uploads:
        receipts: list[Receipt] = []
        with on_disk(uploads) as folder, st.spinner("Adding"):
            counter = st.empty()
            for receipt in import_paths(intake, sorted(folder.iterdir()), root=folder):
                receipts.append(receipt)
                counter.text(summary(receipts))
            counter.empty()
        (st.warning if any(r.outcome == "error" for r in receipts) else st.success)(
            summary(receipts)
        )
        notes = [f"{r.name}: {r.message}" if r.name else r.message for r in receipts if r.message]
        st.text("\n".join(notes))
    st.page_link(st.session_state.pages["label"], label="Start labelling", icon=":material/brush:")
