"""Plotly figures with the console's margins, and no toolbar."""

from typing import Any

import plotly.graph_objects as go
import streamlit as st


def show(figure: go.Figure, **options: Any) -> Any:
    return st.plotly_chart(figure, config={"displayModeBar": False}, **options)


def figure(traces: list[Any], title: str, *, height: int = 300, **layout: Any) -> go.Figure:
    margin = {"l": 10, "r": 10, "t": 36, "b": 10}
    return go.Figure(traces, {"title": title, "height": height, "margin": margin, **layout})
