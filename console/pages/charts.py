"""The operator pages' plotly figures."""

import time
from typing import Any

import plotly.graph_objects as go

from core.drawing import VERDICT_COLOURS
from core.live.current_verdict import Reading
from core.reasons import Verdict
from core.record.recorder import RECENT_S
from core.rules import Corridor
from core.site.journal import local_time
from widgets.plots import figure

COLOURS = {verdict: f"rgb{colour}" for verdict, colour in VERDICT_COLOURS.items()}
INK = "#e8eef4"


def recent_strip(recent: list[tuple[float, str, int]], threshold: int) -> go.Figure:
    """Its axis shows the time of day, so that a stopped strip cannot pass for the present."""

    def clock(moment: float) -> Any:
        return local_time(moment).replace(tzinfo=None)

    bars = [
        go.Bar(
            x=[clock(int(moment)) for moment, seen, _ in recent if seen == verdict],
            y=[1 for _, seen, _ in recent if seen == verdict],
            width=1000,
            name=verdict,
            marker={"color": colour, "line_width": 0},
            yaxis="y2",
            hoverinfo="x+name",
        )
        for verdict, colour in COLOURS.items()
    ]
    pixels = [pixels for _, _, pixels in recent]
    line = go.Scatter(
        x=[clock(row[0]) for row in recent], y=pixels, name="obstacle pixels", line_color=INK
    )
    start = max(time.time() - RECENT_S, min(recent[0][0] if recent else 0, time.time() - 60))
    return figure(
        [*bars, line],
        "The last minutes",
        height=190,
        margin={"l": 10, "r": 10, "t": 56, "b": 10},
        title_y=0.95,
        barmode="overlay",
        legend={"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
        xaxis={"range": [clock(start), clock(time.time())], "anchor": "y2", "type": "date"},
        yaxis={"domain": [0.3, 1], "range": [0, max([*pixels, threshold, 10]) * 1.1]},
        yaxis2={"domain": [0, 0.24], "visible": False},
    ).add_hline(threshold, line_dash="dot", line_width=1)


def plan_view(reading: Reading, corridor: Corridor) -> go.Figure:
    headings = reading.headings
    sectors = [
        go.Barpolar(
            theta=[h.heading_deg for h in headings if h.clear == clear],
            r=[corridor.length_m for h in headings if h.clear == clear],
            width=1,
            name=name,
            marker={"color": colour, "line_width": 0},
            base=0,
        )
        for clear, name, colour in ((True, "clear", "#2f5f8f"), (False, "blocked", "#8f3a36"))
    ]
    obstacles = (
        [o for o in reading.sighting.result.obstacles if o.range_m] if reading.sighting else []
    )
    marks = go.Scatterpolar(
        theta=[o.bearing_deg for o in obstacles],
        r=[o.range_m for o in obstacles],
        mode="markers",
        name="obstacle",
        marker={"color": COLOURS[Verdict.UNSAFE], "size": 10},
    )
    chosen = go.Scatterpolar(
        theta=[corridor.heading_deg] * 2,
        r=[0, corridor.length_m],
        mode="lines",
        name="heading",
        line_color=INK,
    )
    half = min(90, corridor.fov_deg / 2 + 4)
    return figure(
        [*sectors, marks, chosen],
        f"Headings at {time.strftime('%H:%M:%S')} (advice only)",
        height=300,
        margin={"l": 10, "r": 10, "t": 60, "b": 10},
        polar={
            "sector": [90 - half, 90 + half],
            "angularaxis": {"direction": "clockwise", "dtick": 10, "showticklabels": False},
            "radialaxis": {"range": [0, corridor.length_m * 1.3], "ticksuffix": " m"},
        },
    )
