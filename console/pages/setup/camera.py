"""Set up, first step: choose a camera, try it, then use it."""

import streamlit as st

from console.setup.draft import Draft
from console.site import Site
from core.camera.capture import first_frame
from core.camera.sources import normalised, shown
from core.drawing import draw_overlay
from core.photos import encode_jpeg
from widgets.text import errors_shown, notify, plain

HINTS = {
    "Network camera": "rtsp://user:password@camera/stream, or an http:// MJPEG address",
    "USB camera": "0",
    "Pi camera": "picamera",
    "Video or folder": "A path on the computer that runs the console",
    "Simulator": "simulator",
}
READY_MADE = ("USB camera", "Pi camera", "Simulator")


def controls(site: Site, draft: Draft) -> None:
    engine = site.engine
    st.markdown(f"In use: **{plain(shown(engine.settings.source))}**")
    kind = st.radio("Kind", list(HINTS), horizontal=True)
    with st.form("camera", border=False):
        text = st.text_input(
            "Address",
            HINTS[kind] if kind in READY_MADE else "",
            placeholder=HINTS[kind],
            type="password" if kind == "Network camera" else "default",
            autocomplete="off",
        )
        with st.container(horizontal=True):
            test = st.form_submit_button("Test")
            use = st.form_submit_button("Use this camera", type="primary")
    with errors_shown():
        if use:
            draft.use_camera(normalised(text))
            notify("The camera is in use. Survey it next.")
            st.rerun()
        if test:
            source, sighting = normalised(text), engine.read().sighting
            with st.spinner("Connecting"):
                # A USB or Pi camera can only be opened once.
                is_open = source == engine.settings.source
                frame = (
                    sighting.frame if is_open and sighting else first_frame(source, engine.opener)
                )
            overlay = draw_overlay(engine.checker.check_by(frame.rgb, engine.settings))
            st.image(encode_jpeg(overlay), "It works: {} × {} pixels.".format(*frame.size_wh))
