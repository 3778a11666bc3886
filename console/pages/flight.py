"""The Flight section. Nothing here can make a verdict safe, or command an aircraft."""

import json
import math

import cv2
import numpy as np
import plotly.graph_objects as go
import streamlit as st

from console.pages import charts
from console.site import Site
from core.corridor.geometry import Geometry
from core.drawing import write
from core.photos import encode_jpeg, read_photo
from core.reasons import Verdict
from flight import depth, landing, rehearsal, trials
from flight.runtime import flight_file, load
from widgets import lists, plots

SIMULATED = "These figures come from simulation alone."
TURNS = ["left", "straight", "right"]


def rehearsal_page(site: Site) -> None:
    st.title("Rehearsal")
    st.caption(
        "Simulated launches with this site's corridor and threshold, on the real model's verdicts. "
        "Collisions when safe mean that it is too loose; many holds without one, too tight."
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        count = st.number_input("Launches", 1, 2000, 20, width=150)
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
        st.session_state.launches = flown
    if not (launches := st.session_state.get("launches")):
        return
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
            _replay(
                {
                    f"Launch {x.number + 1}: {', '.join(x.reasons) or 'called safe'}": x
                    for x in collisions
                }
            )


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


def depth_page(site: Site) -> None:
    st.title("Depth")
    st.caption(
        "Near is bright. These models learned in the simulator alone: their metres are not real."
    )
    name = st.radio("Generator", depth.GENERATORS, horizontal=True)

    @st.fragment(run_every=1)
    def view() -> None:
        if not (sighting := site.engine.read().sighting):
            st.info("There is no fresh frame.")
            return
        rgb = sighting.result.evidence.rgb
        shown = depth.depth_picture(
            depth.estimate_m(load(name, site.home), rgb), (rgb.shape[1], rgb.shape[0])
        )
        for column, picture in zip(st.columns(2), (rgb, shown), strict=True):
            column.image(encode_jpeg(picture), width="stretch")

    view()
    lists.table(json.loads(flight_file(trials.RESULTS, site.home).read_bytes())["depth"])
    st.caption(SIMULATED)


def pilots_page(site: Site) -> None:
    st.title("Pilots")
    results = json.loads(flight_file(trials.RESULTS, site.home).read_bytes())
    st.caption(
        f"{results['flights']} flights each through unseen harbours. The imitators learned from a "
        f"scripted expert. {SIMULATED} Measure again with `safelaunch flight compare`."
    )
    left, right = st.columns(2)
    with left:
        lists.table(results["pilots"])
    rates = go.Bar(
        x=[row["collision_rate"] for row in results["pilots"]],
        y=[row["pilot"] for row in results["pilots"]],
        orientation="h",
    )
    with right:
        plots.show(
            plots.figure(
                [rates], "Collision rate", xaxis_tickformat=".0%", yaxis_autorange="reversed"
            )
        )
    for column, (name, counts) in zip(st.columns(3), results["confusion"].items(), strict=True):
        cells = go.Heatmap(
            z=counts, x=TURNS, y=TURNS, texttemplate="%{z}", colorscale="Blues", showscale=False
        )
        with column:
            plots.show(
                plots.figure([cells], name, xaxis_title="its turn", yaxis_title="the expert's")
            )


def landing_page(site: Site) -> None:
    st.title("Landing")
    st.caption(
        "Green: a landing field, above 70%. Blue: one, below 70%. Red: not one. The network "
        "learned from whole scenes' classes, which are weak labels for tiles. It can miss a "
        "person: look for yourself."
    )
    if upload := st.file_uploader("A photo taken straight down"):
        rgb = read_photo(upload.getvalue(), name=upload.name, side_px=landing.LONGEST_PX)
        found = landing.survey(load("landing", site.home), rgb)
        left, right = st.columns([3, 2])
        left.image(encode_jpeg(landing.draw_survey(rgb, found)), width="stretch")
        with right:
            if best := found.to_json()["best"]:
                lists.table([{"rank": rank, **spot} for rank, spot in enumerate(best, 1)])
            else:
                st.warning("No place to land was found.")
