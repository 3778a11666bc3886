"""The Flight section. Nothing here can make a verdict safe, or command an aircraft."""

import json

import plotly.graph_objects as go
import streamlit as st

from console.site import Site
from core.photos import encode_jpeg, read_photo
from flight import depth, landing, trials
from flight.runtime import flight_file, load
from widgets import lists, plots

SIMULATED = "These figures come from simulation alone."
TURNS = ["left", "straight", "right"]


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
