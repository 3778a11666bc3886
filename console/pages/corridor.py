"""The Calibrate page's corridor controls."""

from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

import cv2
import streamlit as st

from console.site import Site
from core.camera.capture import Frame
from core.classes import Rgb
from core.corridor.geometry import Geometry
from core.errors import InputError
from core.rules import CORRIDOR_LIMITS, Corridor
from core.view import calibration
from widgets.text import notify, plain

FIRST_GUESS = Corridor(camera_height_m=3, fov_deg=62, horizon=0.42)
# Label and step.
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
    "climb_deg": ("Climb angle (°)", 1.0),
    "clearance_m": ("Clearance (m)", 0.5),
    "tide_m": ("Tide (± m)", 0.1),
    "horizon_error_deg": ("Horizon error (± °)", 0.05),
}


def controls(
    site: Site,
    draft: Corridor | None,
    frame: Frame | None,
    key: Callable[[str], str],
    change: Callable[..., None],
) -> Corridor | None:
    if not st.toggle("Use a corridor in metres", draft is not None, key=key("corridor")):
        return None
    values = asdict(draft or FIRST_GUESS)

    def inputs(fields: dict[str, tuple[str, float]]) -> dict[str, Any]:
        columns = st.columns(2) * 2
        return {
            name: column.number_input(
                label, *CORRIDOR_LIMITS[name], float(values[name]), step, "%g", key=key(name)
            )
            for column, (name, (label, step)) in zip(columns, fields.items(), strict=True)
        }

    def propose(frame: Frame) -> None:
        try:
            horizon, roll_deg = calibration.propose_horizon(
                site.engine.checker.check(frame.rgb).evidence
            )
            change(
                corridor=replace(
                    st.session_state.edited.corridor, horizon=horizon, roll_deg=roll_deg
                )
            )
        except InputError as error:
            notify(str(error))

    values |= inputs(CAMERA)
    st.button("Propose the horizon", on_click=propose, args=(frame,), disabled=frame is None)
    values |= inputs(SHAPE)
    with st.expander("Assumptions about the drone and the water"):
        values |= inputs(ASSUMPTIONS)
    corridor = Corridor(**values)
    if frame:
        geometry = Geometry(corridor, frame.size_wh[1] / frame.size_wh[0])
        with st.expander("Check with a landmark"):
            _landmark(geometry, key)
        smallest_m = calibration.smallest_object_m(geometry, frame.size_wh[0])
        st.caption(
            f"At {corridor.length_m:.0f} m, count on seeing objects {smallest_m:.1f} m across."
        )
        if warning := calibration.mounting_warning(geometry):
            st.warning(plain(warning))
    return corridor


def _landmark(geometry: Geometry, key: Callable[[str], str]) -> None:
    known_m = st.number_input("Its known distance (m)", 1.0, 5000.0, None, key=key("landmark"))
    x = st.slider("Its waterline, across", 0.0, 1.0, 0.5, 0.005, "%.3f", key=key("landmark-x"))
    y = st.slider("Its waterline, down", 0.0, 1.0, 0.5, 0.001, "%.3f", key=key("landmark-y"))
    if known_m:
        least_m, likely_m, most_m = calibration.landmark_range_m(geometry, x, y)
        found = f"The cross is at {likely_m:.0f} m ({least_m:.0f} to {most_m:.0f})."
        if least_m <= known_m <= most_m:
            st.info(f"{found} That agrees.")
        else:
            st.error(f"{found} That is not {known_m:.0f} m: check the height and the horizon.")


def mark_landmark(picture: Rgb, key: Callable[[str], str]) -> None:
    if st.session_state.get(key("landmark")):
        x, y = (st.session_state[key(f"landmark-{axis}")] for axis in "xy")
        at = (round(x * picture.shape[1]), round(y * picture.shape[0]))
        cv2.drawMarker(picture, at, (255, 0, 255), cv2.MARKER_CROSS, 24, 2)
