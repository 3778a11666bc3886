"""Add photos: many at once or a zip, with or without labels."""

from functools import partial

import streamlit as st

from core.photos import encode_jpeg
from labeling.importing import summary
from labeling.importing.background import BackgroundImport, forget_finished, imports_into
from labeling.importing.gathering import CUT_SHORT, clear_leftovers
from labeling.importing.questions import Question
from labeling.intake import Intake
from widgets.files import save_apart
from widgets.text import errors_shown, plain

QUESTIONS_AT_ONCE = 6


def upload_page(intake: Intake) -> None:
    st.title("Add photos")
    if clear_leftovers(intake.store.folder):
        st.session_state.was_import_cut_short = True
    # One container, so that the form below keeps its place and its files as imports come and go.
    with st.container():
        if st.session_state.get("was_import_cut_short"):
            st.warning(CUT_SHORT)
        for job in imports_into(intake):
            with st.container(border=True):
                if job.is_running:
                    _show_progress(job)
                elif job.questions:
                    _ask(job)
                else:
                    _show_result(job)
    st.caption(
        "Labels may come along, from CVAT, Label Studio, labelme or Roboflow, or as COCO, "
        "Pascal VOC, YOLO or masks. Send an export that has folders as one zip."
    )
    with st.form("upload", clear_on_submit=True, border=False):
        st.file_uploader("Photos, labels or a zip", accept_multiple_files=True, key="uploads")
        # A callback runs first, so the import starts even if the page is left at once.
        st.form_submit_button("Add", type="primary", on_click=_start, args=[intake])
    st.page_link(st.session_state.pages["label"], label="Start labelling", icon=":material/brush:")


def _start(intake: Intake) -> None:
    if uploads := st.session_state.uploads:
        st.session_state.was_import_cut_short = False
        forget_finished()
        BackgroundImport(intake, partial(save_apart, uploads))


@st.fragment(run_every=0.5)
def _show_progress(job: BackgroundImport) -> None:
    if not job.is_running:
        st.rerun()
    st.progress(job.share_done, f"Adding: {job.share_done:.0%}. You can leave this page meanwhile.")


def _ask(job: BackgroundImport) -> None:
    questions = job.questions[:QUESTIONS_AT_ONCE]
    st.warning(f"The photos are in. Labels that wait for your answer: {job.labels_waiting}.")
    with st.form(f"questions-{id(job)}", border=False):
        picked = {each.key: _show_question(each, f"{id(job)}-{each.key}") for each in questions}
        with st.container(horizontal=True):
            is_answered = st.form_submit_button("Import the labels", type="primary")
            is_given_up = st.form_submit_button("Leave them out")
    if is_answered:
        job.answer({key: choice for key, choice in picked.items() if choice})
    if is_given_up:
        job.give_up()
    if is_answered or is_given_up:
        st.rerun()


def _show_question(question: Question, key: str) -> str | None:
    st.markdown(f"**{plain(question.text)}**")
    with st.container(horizontal=True):
        with errors_shown():
            for caption, picture in question.pictures().items():
                st.image(encode_jpeg(picture), plain(caption), width=340)
        return st.radio(
            plain(question.text),
            question.choices,
            index=None,
            format_func=plain,
            key=key,
            label_visibility="collapsed",
        )


def _show_result(job: BackgroundImport) -> None:
    outcomes = {receipt.outcome for receipt in job.receipts}
    is_clean = "error" not in outcomes and outcomes != {"left out"}
    (st.success if is_clean else st.warning)(summary(job.receipts))
    errors_first = sorted(job.receipts, key=lambda receipt: receipt.outcome != "error")
    notes = [f"{r.name}: {r.message}" if r.name else r.message for r in errors_first if r.message]
    if notes:
        with st.container(height=200 if len(notes) > 6 else "content", border=False):
            st.text("\n".join(notes))
    if "labelled" in outcomes:
        st.page_link(
            st.session_state.pages["review"],
            label="Look the labels over, and approve them at once",
            icon=":material/grid_view:",
            query_params={"view": "sheet"},
        )
