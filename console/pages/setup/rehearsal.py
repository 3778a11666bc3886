"""Rehearsal, at the end of Set up."""

import math

import cv2
import numpy as np
import plotly.graph_objects as go
import streamlit as st

from console.pages import charts
from console.site import Site
from core.corridor.geometry import Geometry
from core.drawing import write
from core.photos import encode_jpeg
from core.reasons import Verdict
from flight import rehearsal
from widgets import plots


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
    if rehearsed_with != judged_by:
        return
    st.info(rehearsal.conclusion(launches))
    for column, (name, number) in zip(
        st.columns(4), rehearsal.tally(launches).items(), strict=True
    ):
        column.metric(name.replace("_", " ").capitalize(), number)
    left, right = st.columns([2, 3])
    with left:
        plots.show(_paths(launches))
    # Those that were called safe come first: they are the ones to learn from.
    collisions = sorted((x for x in launches if x.collision_s), key=lambda x: bool(x.reasons))
    if collisions:
        with right:
            _replay({_name(launch): launch for launch in collisions})


def _name(launch: rehearsal.Launch) -> str:
    why = ", ".join(reason.words for reason in launch.reasons) or "called safe"
    return f"Launch {launch.number + 1}: {why}"


def _paths(launches: list[rehearsal.Launch]) -> go.Figure:
    traces = []
    for name, verdict, is_held in (
        ("called safe", Verdict.SAFE, False),
        ("held", Verdict.UNSURE, True),
    ):
        ends = [
            x.position_m(x.collision_s or rehearsal.CLIMB_OUT_M / rehearsal.SPEED_M_S)
            for x in launches
            if bool(x.reasons) == is_held
        ]
        xs, ys = ([value for end in ends for value in (0, end[axis], None)] for axis in (0, 1))
        traces.append(
            go.Scatter(
                x=xs,
                y=ys,
                mode="lines",
                name=name,
                line={"color": charts.COLOURS[verdict], "width": 1},
            )
        )
    hits = np.reshape([x.position_m(x.collision_s) for x in launches if x.collision_s], (-1, 3))
    marker = {"color": charts.COLOURS[Verdict.UNSAFE], "symbol": "x", "size": 9}
    traces.append(
        go.Scatter(x=hits[:, 0], y=hits[:, 1], mode="markers", name="collision", marker=marker)
    )
    corridor = launches[0].corridor
    across, along = (
        np.array([-1, -1, 1, 1]) * corridor.width_m / 2,
        np.array([0, 1, 1, 0]) * corridor.length_m,
    )
    edge = Geometry(corridor, 1).on_plan(across, along, corridor.heading_deg)
    traces.append(
        go.Scatter(x=edge[:, 0], y=edge[:, 1], mode="lines", name="corridor", line_color=charts.INK)
    )
    return plots.figure(traces, "Paths from above, in metres", height=480, legend_orientation="h")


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
