"""Rehearsal, at the end of Set up."""

import math

import cv2
import numpy as np
import plotly.graph_objects as go
import streamlit as st

from console.site import Site
from core.corridor.geometry import Geometry
from core.drawing import VERDICT_COLOURS, write
from core.photos import encode_jpeg
from core.reasons import Verdict
from core.rules import Corridor
from flight import rehearsal
from widgets import plots

COLOURS = {verdict: f"rgb{colour}" for verdict, colour in VERDICT_COLOURS.items()}
OUTLINE_COLOUR = "#e8eef4"
CLIMB_OUT_S = rehearsal.CLIMB_OUT_M / rehearsal.SPEED_M_S


def rehearsal_part(site: Site) -> None:
    st.subheader("Rehearsal")
    st.caption(
        "Launches among simulated traffic, with the corridor, window, zones and threshold in force."
    )
    judged_by = (site.engine.settings, site.engine.checker)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        count = st.number_input("Launches", 1, 2000, rehearsal.ENOUGH, width=150)
        seed = st.number_input("Seed", 0, width=150)
        start = st.button("Rehearse", type="primary")
    if start:
        flown, progress = [], st.progress(0.0)
        for launch in rehearsal.rehearse(
            site.engine.checker, site.engine.settings, launches=count, seed=seed
        ):
            flown.append(launch)
            progress.progress(len(flown) / count)
        progress.empty()
        st.session_state.rehearsed = judged_by, flown
    rehearsed_with, launches = st.session_state.get("rehearsed", (None, []))
    if rehearsed_with == judged_by:
        _show_results(launches)


def _show_results(launches: list[rehearsal.Launch]) -> None:
    st.info(rehearsal.conclusion(launches))
    tally = rehearsal.tally(launches)
    for column, (name, number) in zip(st.columns(len(tally)), tally.items(), strict=True):
        column.metric(name.replace("_", " ").capitalize(), number)
    left, right = st.columns([2, 3])
    with left:
        plots.show(_plan(launches))
    # Those that were called safe come first: they are the ones to learn from.
    collisions = [launch for launch in launches if launch.collision_s]
    collisions.sort(key=lambda launch: bool(launch.reasons))
    if collisions:
        with right:
            _replay({_name(launch): launch for launch in collisions})


def _name(launch: rehearsal.Launch) -> str:
    why = ", ".join(reason.words for reason in launch.reasons) or "called safe"
    return f"Launch {launch.number + 1}: {why}"


def _plan(launches: list[rehearsal.Launch]) -> go.Figure:
    held = [launch for launch in launches if launch.reasons]
    called_safe = [launch for launch in launches if not launch.reasons]
    traces = [
        _paths(called_safe, "called safe", Verdict.SAFE),
        _paths(held, "held", Verdict.UNSURE),
        _collisions(launches),
        _outline(launches[0].corridor),
    ]
    title = "Paths from above, in metres"
    return plots.figure(traces, title, height=480, legend_orientation="h", yaxis_scaleanchor="x")


def _paths(launches: list[rehearsal.Launch], name: str, verdict: Verdict) -> go.Scatter:
    """One trace for all of them. A None lifts the pen between two paths."""
    across_m: list[float | None] = []
    along_m: list[float | None] = []
    for launch in launches:
        end_m = launch.position_m(launch.collision_s or CLIMB_OUT_S)
        across_m += [0, end_m[0], None]
        along_m += [0, end_m[1], None]
    line = {"color": COLOURS[verdict], "width": 1}
    return go.Scatter(x=across_m, y=along_m, mode="lines", name=name, line=line)


def _collisions(launches: list[rehearsal.Launch]) -> go.Scatter:
    places_m = [launch.position_m(launch.collision_s) for launch in launches if launch.collision_s]
    across_m, along_m, _ = np.reshape(places_m, (-1, 3)).T
    marker = {"color": COLOURS[Verdict.UNSAFE], "symbol": "x", "size": 9}
    return go.Scatter(x=across_m, y=along_m, mode="markers", name="collision", marker=marker)


def _outline(corridor: Corridor) -> go.Scatter:
    across_m = np.array([-1, -1, 1, 1]) * corridor.width_m / 2
    along_m = np.array([0, 1, 1, 0]) * corridor.length_m
    corners = Geometry(corridor, 1).on_plan(across_m, along_m, corridor.heading_deg)
    line = {"color": OUTLINE_COLOUR}
    return go.Scatter(x=corners[:, 0], y=corners[:, 1], mode="lines", name="corridor", line=line)


def _replay(collisions: dict[str, rehearsal.Launch]) -> None:
    launch = collisions[st.selectbox("Replay a collision", collisions)]
    end_s = math.ceil((launch.collision_s or 0) * 10) / 10
    time_s = st.slider("Seconds from launch", -2.0, end_s, end_s, 0.1)
    picture, drone = rehearsal.replay(launch, time_s)
    if time_s > 0 and np.isfinite(drone).all():
        x, y = (drone * picture.shape[1::-1]).astype(int).tolist()
        cv2.drawMarker(picture, (x, y), (255, 0, 255), cv2.MARKER_TILTED_CROSS, 18, 3)
        write(picture, "drone", (x + 12, y - 8))
    st.image(encode_jpeg(picture), width="stretch")
