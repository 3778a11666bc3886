"""Fleet link: choose an MQTT broker, try it, then use it."""

import socket

import streamlit as st

from console.fleet.choice import certificate_text, with_kept_secrets
from console.fleet.trial import try_broker
from console.site import Site
from core.site.settings import Mqtt
from widgets.text import errors_shown, notify, plain


def fleet_link_page(site: Site) -> None:
    st.title("Fleet link")
    saved = site.engine.settings.mqtt
    if saved is None:
        st.caption("Optional. Sites that use the same MQTT 5 broker see each other on Fleet.")
    else:
        st.fragment(_show_state, run_every=2)(site)
    with errors_shown():
        _form(site, saved)
    if saved and st.button("Turn the link off"):
        site.change_settings(mqtt=None)
        notify("The fleet link is off.")
        st.rerun()


def _show_state(site: Site) -> None:
    if error := site.fleet.error:
        st.warning(plain(error))
    elif settings := site.engine.settings.mqtt:
        st.markdown(f"In use: **{plain(settings.site)}** on **{plain(settings.host)}**")


def _form(site: Site, saved: Mqtt | None) -> None:
    shown = saved or Mqtt(host="-", site=socket.gethostname()[:60], tls=True)
    with st.form("fleet-link", border=False, width=760):
        left, right = st.columns(2)
        host = left.text_input("Broker", shown.host if saved else "", placeholder="broker.example")
        port = right.number_input(
            "Port", 1, 65535, shown.port, placeholder="8883 with TLS, otherwise 1883"
        )
        username = left.text_input("User name", shown.username or "", autocomplete="off")
        password = right.text_input(
            "Password",
            type="password",
            autocomplete="off",
            placeholder="As saved" if shown.password else None,
        )
        name = left.text_input("This site's name", shown.site, help="No two may share one.")
        tls = st.toggle("TLS", shown.tls)
        has_ca = shown.ca_file or shown.ca_certificate
        ca = st.file_uploader(
            "Another CA certificate, to replace the saved one"
            if has_ca
            else "The CA certificate, if the broker has a CA of its own",
            max_upload_size=1,
        )
        metered = st.toggle("Mobile plan: use under 1 GB a month", shown.metered)
        with st.container(horizontal=True):
            test = st.form_submit_button("Test")
            use = st.form_submit_button("Use this broker", type="primary")
    if not (test or use):
        return
    typed = Mqtt(
        host=host.strip(),
        site=name.strip(),
        port=port,
        username=username.strip() or None,
        password=password or None,
        tls=tls,
        ca_certificate=certificate_text(ca.getvalue()) if ca and tls else None,
        metered=metered,
    )
    _try(site, with_kept_secrets(typed, saved), is_to_be_used=use)


def _try(site: Site, settings: Mqtt, *, is_to_be_used: bool) -> None:
    with st.spinner("Trying the broker"):
        shortcomings = try_broker(settings)
    if is_to_be_used:
        site.change_settings(mqtt=settings)
        notify(" ".join(["The fleet link is on.", *shortcomings]))
        st.rerun()
    for shortcoming in shortcomings:
        st.warning(plain(shortcoming))
    if not shortcomings:
        st.success("It works: this site can connect, write and read.")
