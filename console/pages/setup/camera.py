"""Set up, first step: choose a camera, try it, then use it."""

import streamlit as st

from console.setup.camera_trial import Trial, measure_delay_s, try_camera
from console.setup.draft import Draft
from console.site import Site
from core.camera import faults
from core.camera.certificates import certificate_of, fingerprint
from core.camera.sources import normalised, shown, with_login
from core.errors import InputError
from core.live.lateness import SLOW_GAP_S
from core.photos import encode_jpeg
from widgets.text import errors_shown, notify, plain

HINTS = {
    "Network camera": "rtsp://camera/stream, or an http:// address",
    "USB camera": "0",
    "Pi camera": "picamera",
    "Video or folder": "A path on the computer that runs the console",
    "Simulator": "simulator",
}
READY_MADE = ("USB camera", "Pi camera", "Simulator")


def controls(site: Site, draft: Draft) -> None:
    st.markdown(f"In use: **{plain(shown(site.engine.settings.source))}**")
    kind = st.selectbox("Kind", list(HINTS))
    name = password = ""
    with st.form("camera", border=False):
        address = st.text_input(
            "Address",
            HINTS[kind] if kind in READY_MADE else "",
            placeholder=HINTS[kind],
            # Some cameras take their password in the path.
            type="password" if kind == "Network camera" else "default",
            autocomplete="off",
        )
        if kind == "Network camera":
            left, right = st.columns(2)
            name = left.text_input("User name", autocomplete="off")
            password = right.text_input("Password", type="password", autocomplete="off")
        with st.container(horizontal=True):
            test = st.form_submit_button("Test")
            use = st.form_submit_button("Use this camera", type="primary")
    with errors_shown():
        if test or use:
            _try(site, draft, with_login(normalised(address), name, password), is_to_be_used=use)
    if offered := st.session_state.get("offered_certificate"):
        st.markdown("Accept it only if the camera's own settings show this SHA-256 fingerprint:")
        st.code(fingerprint(offered[1]), None, wrap_lines=True)
        st.button("Accept this certificate", on_click=_accept, args=(draft, *offered))
    with errors_shown():
        _delay(site, draft)


def _try(site: Site, draft: Draft, source: str, *, is_to_be_used: bool) -> None:
    st.session_state.pop("offered_certificate", None)
    settings = draft.with_camera(source)
    try:
        with st.spinner("Watching it for a moment"):
            result = try_camera(site.engine, settings)
    except InputError as error:
        if faults.CERTIFICATE in str(error):
            st.session_state.offered_certificate = source, certificate_of(source)
        raise InputError(f"{error}. Nothing was changed.") from error
    if is_to_be_used:
        draft.use_camera(source)
        st.session_state.pop("frame", None)  # The old camera's picture must not be drawn on.
        notify(" ".join(["The camera is in use.", *(result.problems or ["Survey it next."])]))
        st.rerun()
    _show(result)


def _show(result: Trial) -> None:
    if result.problems:
        st.warning(plain(" ".join([result.facts, *result.problems])))
    else:
        st.info(plain(f"It is good enough: {result.facts}"))
    st.image(encode_jpeg(result.picture))


def _accept(draft: Draft, source: str, certificate: str) -> None:
    draft.certificates[source] = certificate
    del st.session_state.offered_certificate
    notify("Accepted. Test the camera again.")


def _delay(site: Site, draft: Draft) -> None:
    with st.expander(f"Delay: {draft.settings.delay_s:.1f} s"):
        st.caption(
            "A delay that a camera has had from the start cannot be seen in its stream. Stand by "
            "the camera, and cover its lens at the moment that you press the button."
        )
        if st.button("I cover the lens now"):
            with st.spinner("Waiting for the picture to change"):
                draft.change(delay_s=measure_delay_s(site.engine))
            draft.apply()
            site.engine.forget_lateness()
            notify(f"The picture is {draft.settings.delay_s:.1f} s late, and that is now counted.")
            st.rerun()
        if draft.settings.delay_s >= SLOW_GAP_S:
            st.warning("That is too late to launch by. Use the camera's own RTSP stream, by cable.")
