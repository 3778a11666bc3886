"""The Flight pages. Nothing here can make a verdict safe, or command an aircraft."""

import plotly.graph_objects as go
import streamlit as st

from console.site import Site
from core.photos import encode_jpeg, read_photo
from flight import depth, landing, trials
from flight.runtime import load
from widgets import lists, plots

SIMULATED = "These figures come from simulation alone."
TURNS = ["left", "straight", "right"]


def depth_page(site: Site) -> None:
    st.title("Depth")
    st.caption(
        "Near is bright. These networks learned in the simulator alone: their metres are not real."
    )
    name = st.radio("Network", depth.GENERATORS, format_func=trials.title_of, horizontal=True)
    st.fragment(_show_depth, run_every=1)(site, name)
    lists.table(trials.depth_table(trials.stored(site.home)))
    st.caption(SIMULATED)


def _show_depth(site: Site, network: str) -> None:
    if not (sighting := site.engine.read().sighting):
        st.info("There is no fresh picture from the camera.")
        return
    rgb = sighting.result.evidence.rgb
    height, width = rgb.shape[:2]
    depth_m = depth.estimate_m(load(network, site.home), rgb)
    left, right = st.columns(2)
    left.image(encode_jpeg(rgb), width="stretch")
    right.image(encode_jpeg(depth.depth_picture(depth_m, (width, height))), width="stretch")


def pilots_page(site: Site) -> None:
    st.title("Pilots")
    results = trials.stored(site.home)
    st.caption(
        f"Each pilot flew {results['flights']} times through harbours that it had not seen. "
        f"The imitators learned from a scripted expert. {SIMULATED}"
    )
    lists.table(trials.pilot_table(results))
    rates = go.Bar(
        x=[row["collision_rate"] for row in results["pilots"]],
        y=[trials.title_of(row["pilot"]) for row in results["pilots"]],
        orientation="h",
        texttemplate="%{x:.0%}",
        textposition="outside",
        cliponaxis=False,
        hoverinfo="skip",
    )
    layout = {"xaxis_tickformat": ".0%", "yaxis_autorange": "reversed"}
    plots.show(plots.figure([rates], "Collision rate", height=260, **layout))
    st.subheader("Did the imitators turn as the expert did?")
    with st.container(horizontal=True):
        for name, counts in results["confusion"].items():
            _show_turns(trials.title_of(f"imitation, {name}"), counts)


def _show_turns(title: str, counts: list[list[int]]) -> None:
    """Coloured by each row's shares, or flying straight would be all that shows."""
    shares = [[count / max(1, sum(row)) for count in row] for row in counts]
    cells = go.Heatmap(
        z=shares,
        text=counts,
        x=TURNS,
        y=TURNS,
        texttemplate="%{text}",
        hoverinfo="skip",
        colorscale="Blues_r",
        showscale=False,
    )
    layout = {
        "xaxis_title": "Its turn",
        "yaxis_title": "The expert's",
        "yaxis_autorange": "reversed",
    }
    plots.show(plots.figure([cells], title, height=260, **layout), width=270)


def landing_page(site: Site) -> None:
    st.title("Landing")
    st.caption(
        "Green: clear grass or crops. Blue: unsure, or bare ground that could be paving. Red: no "
        "field, or something is on it. It can miss a person who is tiny or blends in, so look for "
        "yourself."
    )
    if upload := st.file_uploader("A photo taken straight down"):
        rgb = read_photo(upload.getvalue(), name=upload.name, side_px=landing.LONGEST_PX)
        found = landing.survey(rgb, site.home)
        if not found.ranked():
            st.warning(landing.NO_SPOT)
        with st.container(horizontal=True):
            st.image(encode_jpeg(landing.draw_survey(rgb, found)), width=760)
            if found.ranked():
                lists.table(found.table())
