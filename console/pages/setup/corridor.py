"""The corridor's numbers, and the landmarks that find the lens and the horizon."""

from dataclasses import replace
from functools import partial

import streamlit as st

from console.pages.setup.fields import bound
from console.setup.draft import FIRST_GUESS, Draft
from console.site import Site
from core.corridor.coverage import smallest_seen_m
from core.view import lens
from widgets.text import plain

HORIZON_HELP = "Drag the yellow line onto the horizon. A drag along it sets the roll too."
# Each field's label, and how much one press changes it.
CAMERA = {
    "camera_height_m": ("Height (m)", 0.1),
    "fov_deg": ("Field of view (°)", 1.0),
    "horizon": ("Horizon", 0.002),
    "roll_deg": ("Roll (°)", 0.1),
}
SHAPE = {
    "length_m": ("Length (m)", 5.0),
    "width_m": ("Width (m)", 1.0),
    "heading_deg": ("Heading (°)", 1.0),
    "launch_s": ("Launch time (s)", 1.0),
}
ASSUMPTIONS = {
    "smallest_m": ("Lowest thing (m)", 0.02),
    "climb_deg": ("Climb angle (°)", 1.0),
    "clearance_m": ("Clearance (m)", 0.5),
    "tide_m": ("Tide (± m)", 0.1),
    "horizon_error_deg": ("Horizon error (± °)", 0.05),
}


def corridor_controls(site: Site, draft: Draft) -> None:
    corridor = draft.settings.corridor
    bound(st.toggle, "Use a corridor in metres", corridor is not None, draft.use_corridor)
    if corridor is None:
        st.caption("A corridor holds only for what the drone could hit. Most sites want one.")
        return
    alike = [name for name, fov_deg in lens.COMMON_CAMERAS.items() if fov_deg == corridor.fov_deg]
    bound(
        st.selectbox,
        "Camera",
        alike[0] if alike else None,
        lambda name: draft.change_corridor(fov_deg=lens.COMMON_CAMERAS.get(name, corridor.fov_deg)),
        list(lens.COMMON_CAMERAS),
        placeholder="Choose yours, or use landmarks",
    )
    _numbers(draft, CAMERA)
    if _is_horizon_known(draft):
        st.caption(HORIZON_HELP)
    else:
        st.warning(f"No survey has found the horizon, so this is a guess. {HORIZON_HELP}")
    _numbers(draft, SHAPE)
    with st.expander("Assumptions about the drone and the water"):
        _numbers(draft, ASSUMPTIONS)
    if geometry := draft.geometry(1):
        side_m = smallest_seen_m(geometry)
        st.caption(f"At {corridor.length_m:.0f} m, count on seeing things {side_m:.1f} m across.")


def _is_horizon_known(draft: Draft) -> bool:
    """From a survey, or because a person has moved it."""
    survey, corridor = draft.settings.survey, draft.settings.corridor
    is_moved = corridor is not None and corridor.horizon != FIRST_GUESS.horizon
    return is_moved or (survey is not None and survey.view.horizon is not None)


def _numbers(draft: Draft, fields: dict[str, tuple[str, float]]) -> None:
    def take(name: str, value: float) -> None:
        draft.change_corridor(**{name: value})

    # With no limits of their own: a widget would drop a wrong value without a word.
    for place, (name, (label, step)) in enumerate(fields.items()):
        if place % 2 == 0:
            columns = st.columns(2)
        typed, error = draft.refused.get(name, (getattr(draft.settings.corridor, name), None))
        with columns[place % 2]:
            bound(st.number_input, label, float(typed), partial(take, name), step=step, format="%g")
            if error:
                st.error(plain(f"It {error}."))


def landmark_controls(site: Site, draft: Draft) -> None:
    if (corridor := draft.settings.corridor) is None:
        st.info("Turn the corridor on first, and give the camera's height.")
        return
    st.caption(
        "Tap where two or three things meet the water, one near and one far, and give each one's "
        "distance from the camera. A chart or a map on a phone has them."
    )

    def take(number: int, distance_m: float | None) -> None:
        draft.landmarks[number] = replace(draft.landmarks[number], distance_m=distance_m or 0)

    aspect = st.session_state.get("picture_aspect", 9 / 16)
    for number, point in enumerate(draft.landmarks):
        (now_m,) = lens.ranges_m(corridor, aspect, [point])
        label = f"Landmark {number + 1}: distance (m)"
        bound(st.number_input, label, point.distance_m or None, partial(take, number), step=1.0)
        st.caption(f"Now {now_m:.0f} m." if now_m < 1e5 else "Now on or over the horizon.")
    if draft.landmarks:
        st.button("Clear the landmarks", on_click=draft.landmarks.clear)
    known = [point for point in draft.landmarks if point.distance_m > 0]
    if len(known) < 2:
        return
    solution = lens.solve(corridor, aspect, known)
    solved = solution.corridor
    st.info(
        f"These give a field of view of {solved.fov_deg:.0f}°. Ranges at {solved.length_m:.0f} m "
        f"may then be off by {solution.error_m:.0f} m."
    )
    changes = {"fov_deg": solved.fov_deg, "horizon": solved.horizon}
    st.button("Use this lens and horizon", on_click=draft.change_corridor, kwargs=changes)
