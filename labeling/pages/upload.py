"""Add photos: many at once or a zip, with or without labels."""

import streamlit as st

from labeling.importing import import_paths, summary
from labeling.intake import Intake, Receipt
from widgets.files import on_disk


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
