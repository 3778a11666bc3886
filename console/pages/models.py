"""Retrain and Models."""

from functools import partial

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from console.job import Job
from console.pages import charts
from console.site import Site
from core.checker import LaunchChecker
from core.drawing import tint
from core.photos import encode_jpeg, fit_within
from core.rules import WHOLE_FRAME
from core.site.home import SHIPPED
from data.sets.splits import HELD_OUT
from labeling.datasets import MIN_LABELS
from labeling.store import LabelStore, Status
from models.extra import require_training_extra
from models.registry import Registry, Version
from widgets import lists, plots
from widgets.files import download_button, on_disk
from widgets.text import errors_shown, notify, plain

COMPARED_PHOTOS = 4


def retrain_page(site: Site) -> None:
    st.title("Retrain")
    approved = len(LabelStore(site.home).photos(status=Status.APPROVED))
    st.markdown(
        f"There are **{approved}** approved labels; at least {MIN_LABELS} are needed. "
        "The new model is used only if it misses nothing that the present one catches."
    )
    require_training_extra()
    minutes = st.number_input("Minutes", 1, 600, 10, width=160)
    st.fragment(_follow, run_every=1)(Job(site.home), minutes)


def _follow(job: Job, minutes: int) -> None:
    process = st.session_state.get("retraining")
    is_busy = job.is_running() or (process is not None and process.poll() is None)
    with st.container(horizontal=True):
        if st.button("Start", type="primary", disabled=is_busy):
            st.session_state.retraining = job.start(minutes=minutes)
            st.rerun()
        st.button("Cancel", on_click=job.cancel, disabled=not is_busy)
    status = job.status()
    if is_busy:
        is_current = status is not None and status.state == "running"
        st.progress(
            *((status.share, status.message) if status and is_current else (0.0, "Starting"))
        )
    elif status:
        (st.info if status.state == "promoted" else st.warning)(plain(status.message))
    if status and status.losses:
        losses = np.array(status.losses, float)
        span = len(losses) // 30 + 1
        mean = np.convolve(losses, np.ones(span) / span, "valid")
        lines = [
            go.Scatter(y=losses, name="each step", line={"color": "#b9cde2", "width": 1}),
            go.Scatter(y=mean, x0=span / 2, name="mean", line_color=charts.INK),
        ]
        plots.show(plots.figure(lines, "Training loss", xaxis_title="step"))


def models_page(site: Site) -> None:
    st.title("Models")
    registry = Registry(site.home)
    lists.table(registry.summary())
    versions = {version.name: version for version in registry.versions()}
    in_use = registry.in_use()
    parent = versions[in_use].record.get("parent", SHIPPED) if in_use in versions else SHIPPED
    if in_use != SHIPPED:
        previous = parent if parent in versions else SHIPPED
        st.button(
            f"Roll back to {previous}", type="primary", on_click=_use, args=(registry, previous)
        )
    chosen = versions[st.selectbox("Version", versions, width=300)]
    with st.container(horizontal=True, vertical_alignment="center"):
        force = bool(chosen.refusals) and st.checkbox("Use it although the gate refused it")
        is_blocked = chosen.name == in_use or (bool(chosen.refusals) and not force)
        st.button(
            "Use this version",
            disabled=is_blocked,
            on_click=_use,
            args=(registry, chosen.name, force),
        )
        download_button(
            "Download its bundle", partial(registry.bundle, chosen.name), f"model-{chosen.name}.zip"
        )
    for refusal in chosen.refusals:
        st.warning(plain(refusal))
    with errors_shown():
        if (before := versions.get(chosen.record.get("parent", ""))) is not None:
            _before_and_after(site, before, chosen)
    with st.form("bundle", clear_on_submit=True), errors_shown():
        upload = st.file_uploader("A bundle from another computer", type="zip")
        if st.form_submit_button("Add it") and upload:
            with on_disk([upload]) as folder:
                notify(f"Added {registry.add_bundle(next(folder.iterdir())).name}.")
            st.rerun()


def _use(registry: Registry, name: str, force: bool = False) -> None:
    with errors_shown():
        registry.use(name, force=force)


def _before_and_after(site: Site, before: Version, after: Version) -> None:
    store = LabelStore(site.home)
    photos = (store.photos(side=HELD_OUT) or store.photos())[:COMPARED_PHOTOS]
    for column, (word, version) in zip(
        st.columns(2), (("Before", before), ("After", after)), strict=True
    ):
        column.markdown(f"**{word}: {plain(version.name)}**")
        checker = LaunchChecker(version.folder)
        for photo in photos:
            rgb = fit_within(store.working_copy(photo), 960)
            column.image(
                encode_jpeg(tint(rgb, checker.check(rgb, WHOLE_FRAME).mask, 0.35)),
                plain(photo.name),
            )
