"""Retrain and Models."""

from functools import partial

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from console.job import Job, JobStatus
from console.pages.ruling import show_ruling
from console.site import Site
from core.site.home import SHIPPED
from labeling.material import Readiness
from labeling.store import LabelStore
from models.extra import require_training_extra
from models.registry import Registry, Version
from widgets import lists, plots
from widgets.files import download_button, on_disk
from widgets.text import errors_shown, notify, plain


def retrain_page(site: Site) -> None:
    st.title("Retrain")
    registry, job = Registry(site.home), Job(site.home)
    versions = {version.name: version for version in registry.versions()}
    _say_which_is_in_use(versions.get(registry.in_use()))
    if _is_busy(job):
        st.fragment(_follow, run_every=1)(job)
        return
    if status := job.status():
        say = st.info if status.state == "promoted" else st.warning
        say(f"**Last time:** {plain(status.message)}")
    readiness = Readiness.of(LabelStore(site.home), registry)
    st.progress(readiness.share, readiness.words)
    with errors_shown():
        require_training_extra()
        _offer_start(job, readiness)
    if status and (version := versions.get(status.version or "")):
        st.subheader("The last retraining", anchor=False)
        show_ruling(site.home, version, with_next_steps=True)


def _say_which_is_in_use(version: Version | None) -> None:
    if version:
        st.markdown(f"In use: **{plain(version.title)}**.")


def _is_busy(job: Job) -> bool:
    """A process that has just been started does not hold the job's lock yet."""
    process = st.session_state.get("retraining")
    return job.is_running() or (process is not None and process.poll() is None)


def _offer_start(job: Job, readiness: Readiness) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        minutes = st.number_input("Minutes", 1, 600, 10, width=160)
        if st.button("Start", type="primary", disabled=not readiness.can_start):
            st.session_state.retraining = job.start(minutes=minutes)
            st.rerun()
    st.caption(
        "The live verdict goes on meanwhile, and a busy computer takes longer. The new model is "
        "tested, and is put to use only if it misses nothing that the present one sees."
    )


def _follow(job: Job) -> None:
    if not _is_busy(job):
        st.rerun()
    status = job.status()
    if status is None or status.state != "running":
        status = JobStatus(state="running", message="Starting")
    st.progress(status.share, status.message)
    st.button("Cancel", on_click=job.cancel, disabled=not job.is_running())
    st.caption("You can leave this page. The result will be here when it is done.")
    if status.losses:
        losses = np.array(status.losses, float)
        span = len(losses) // 30 + 1
        mean = np.convolve(losses, np.ones(span) / span, "valid")
        line = go.Scatter(y=mean, x0=span / 2)
        plots.show(plots.figure([line], "Errors while it learns", xaxis_title="step"))


def models_page(site: Site) -> None:
    st.title("Models")
    registry = Registry(site.home)
    versions = {version.name: version for version in registry.versions()}
    in_use = versions.get(registry.in_use())
    _say_which_is_in_use(in_use)
    lists.table(registry.summary())
    st.caption("Scores are on your test pictures, from the last retraining that tested the model.")
    if registry.in_use() != SHIPPED:
        parent = in_use.record.get("parent", "") if in_use else ""
        previous = versions.get(parent, versions[SHIPPED])
        label = f"Roll back to {plain(previous.title)}"
        st.button(label, type="primary", on_click=_use, args=(registry, previous.name))
    _offer_import(registry)
    name = st.selectbox("Version", versions, format_func=lambda n: _label(versions[n]), width=400)
    chosen = versions[name]
    _offer_version(registry, chosen, is_in_use=chosen is in_use)
    show_ruling(site.home, chosen)


def _label(version: Version) -> str:
    return version.title if version.name == SHIPPED else f"{version.title} ({version.name})"


def _offer_version(registry: Registry, version: Version, *, is_in_use: bool) -> None:
    is_refused = bool(version.refusals)
    with st.container(horizontal=True, vertical_alignment="center"):
        force = is_refused and st.checkbox("Use it although it was refused")
        st.button(
            "Use this version",
            disabled=is_in_use or (is_refused and not force),
            on_click=_use,
            args=(registry, version.name, force),
        )
        bundle = partial(registry.bundle, version.name)
        download_button("Download its bundle", bundle, f"model-{version.name}.zip")


def _offer_import(registry: Registry) -> None:
    with (
        st.expander("Add a model from another computer"),
        st.form("bundle", clear_on_submit=True, border=False),
        errors_shown(),
    ):
        upload = st.file_uploader("Its bundle", type="zip")
        if st.form_submit_button("Add it") and upload:
            with on_disk([upload]) as folder:
                notify(f"Added {registry.add_bundle(next(folder.iterdir())).title}.")
            st.rerun()


def _use(registry: Registry, name: str, force: bool = False) -> None:
    with errors_shown():
        registry.use(name, force=force)
