"""Lengths of time and recorded settings, in words."""

import json
from typing import Any

from core.site.states import State

_CORRIDOR = {
    "length_m": ("Corridor length", "m"),
    "width_m": ("Corridor width", "m"),
    "heading_deg": ("Heading", "°"),
    "camera_height_m": ("Camera height", "m"),
    "fov_deg": ("Field of view", "°"),
    "horizon": ("Horizon", "of the height"),
    "roll_deg": ("Roll", "°"),
    "smallest_m": ("Lowest obstacle", "m"),
    "climb_deg": ("Climb", "°"),
    "clearance_m": ("Clearance", "m"),
    "launch_s": ("Launch time", "s"),
    "tide_m": ("Tide", "m"),
    "horizon_error_deg": ("Horizon error", "°"),
}
CORRIDOR_NAMES = {name for name, _ in _CORRIDOR.values()}
_OTHERS = {
    "threshold": ("Threshold", "pixels"),
    "clear_spell_s": ("Clear spell", "s"),
    "delay_s": ("Camera delay", "s"),
}


def duration(seconds: float) -> str:
    minutes, hours = round(seconds / 60), seconds / 3600
    if seconds < 120:
        return f"{seconds:.0f} s"
    if minutes < 60:
        return f"{minutes} min"
    return f"{minutes // 60} h {minutes % 60} min" if hours < 48 else f"{hours:,.0f} h"


def setup_in_words(state: State) -> dict[str, str]:
    """The model, and the settings as any release has recorded them."""
    settings, words = json.loads(state.settings), {"Model": state.model}
    if "camera" in settings:
        words["Camera"] = settings["camera"]
    if window := settings.get("window"):
        words["Window"] = _box(window)
    for table, names in ((settings.get("corridor", {}), _CORRIDOR), (settings, _OTHERS)):
        for key, (name, unit) in names.items():
            if key in table:
                words[name] = f"{round(table[key], 3):g}{'' if unit == '°' else ' '}{unit}"
    if zones := settings.get("ignore"):
        words["Ignored zones"] = "; ".join(map(_box, zones))
    if settings.get("second_opinion"):
        words["Second opinion"] = "on"
    if survey := settings.get("survey"):
        accepted = ", ".join(map(str, survey["accepted"]))
        words["Survey"] = survey["name"] + (f", accepting {accepted}" if accepted else "")
    return words


def _box(zone: dict[str, Any]) -> str:
    """A polygon by the box round it."""
    corners = zone.get("points") or [(zone["left"], zone["top"]), (zone["right"], zone["bottom"])]
    xs, ys = zip(*corners, strict=True)
    return f"{min(xs):.0%} to {max(xs):.0%} across, {min(ys):.0%} to {max(ys):.0%} down"
