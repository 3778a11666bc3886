"""The colours that the pages' plotly figures share."""

from core.drawing import VERDICT_COLOURS

COLOURS = {verdict: f"rgb{colour}" for verdict, colour in VERDICT_COLOURS.items()}
INK = "#e8eef4"
