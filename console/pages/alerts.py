"""Alerts: who is told when the tower is blind. An address is never shown again once it is saved."""

import time
from dataclasses import replace

import streamlit as st

from console.alerts import courier
from console.alerts.contacts import (
    Contacts,
    add_address,
    change_contacts,
    load_contacts,
    remove_address,
)
from console.alerts.lifesigns import ping
from console.alerts.messages import in_one_line, trial_message
from console.site import Site
from core.errors import InputError
from core.site.sun import Position, is_sun_up
from widgets.text import errors_shown, notify, plain

EXAMPLES = (
    "A webhook's https:// address, or any that [apprise](https://github.com/caronc/apprise) knows, "
    "such as `ntfys://ntfy.sh/TOPIC`, `tgram://TOKEN/CHAT` or `mailtos://USER:PASSWORD@HOST`."
)


def alerts_page(site: Site) -> None:
    st.title("Alerts")
    st.fragment(_show_state, run_every=2)(site)
    contacts = load_contacts(site.home)
    left, right = st.columns(2, gap="medium")
    sections = ((left, _addresses), (left, _heartbeat), (right, _position), (right, _patience))
    for column, section in sections:
        with column.container(border=True), errors_shown():
            section(site, contacts)


def _show_state(site: Site) -> None:
    faults = site.alerts.faults
    with st.container():
        for start in faults:
            st.error(plain(in_one_line(start)))
        for problem in site.alerts.problems():
            st.warning(plain(problem))
        if not faults:
            st.caption("A message goes out when a fault starts, and one when it ends.")


def _done(message: str) -> None:
    notify(message)
    st.rerun()


def _secret_input(label: str) -> str:
    return st.text_input(label, type="password", autocomplete="off").strip()


def _addresses(site: Site, contacts: Contacts) -> None:
    st.markdown("##### Who is told")
    for name, address in contacts.addresses.items():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{plain(name)}**", width="stretch")
            test, remove = st.button("Test", f"test-{name}"), st.button("Remove", f"remove-{name}")
        if remove:
            remove_address(site.home, name)
            _done(f"{name} is removed.")
        if test:
            _test(site, name, address)
    with st.form("address", border=False, clear_on_submit=True):
        address = _secret_input("New address")
        st.caption(EXAMPLES)
        name = st.text_input("Its name", placeholder="Optional, such as Duty phone", max_chars=60)
        if st.form_submit_button("Add", type="primary"):
            with st.spinner("Reading the address"):
                name = add_address(site.home, address, name=name.strip())
            _done(f"{name} is added. Press Test to try it.")


def _test(site: Site, name: str, address: str) -> None:
    try:
        with st.spinner("Sending"):
            courier.send(address, trial_message(site.alerts.tower))
    except InputError as error:
        st.error(plain(f"The test to {name} failed: {error}."))
    else:
        st.success(plain(f"A test message is sent to {name}."))


def _heartbeat(site: Site, contacts: Contacts) -> None:
    st.markdown("##### Heartbeat")
    st.caption(
        "A tower without power or network cannot call. So it fetches a dead-man service's "
        f"address every {contacts.heartbeat_every_s / 60:.3g} minutes. If that stops, the service "
        "calls you."
    )
    if not contacts.heartbeat:
        with st.form("heartbeat", border=False, clear_on_submit=True):
            address = _secret_input("Heartbeat address")
            if st.form_submit_button("Test and use"):
                ping(address)
                change_contacts(site.home, lambda saved: replace(saved, heartbeat=address))
                _done("The heartbeat is on.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("**It is on**", width="stretch")
        test, stop = st.button("Test", "test heartbeat"), st.button("Turn off")
    if stop:
        change_contacts(site.home, lambda saved: replace(saved, heartbeat=""))
        _done("The heartbeat is off.")
    if test:
        ping(contacts.heartbeat)
        st.success("The service has taken the heartbeat.")


def _position(site: Site, _contacts: Contacts) -> None:
    st.markdown("##### Where the tower is")
    saved = site.engine.settings.position
    if saved is None:
        st.warning("Without this, a covered lens passes for night, and the alert comes a day late.")
    with st.form("position", border=False):
        left, right = st.columns(2)
        latitude = left.text_input(
            "Latitude", str(saved.latitude_deg) if saved else "", placeholder="Such as 57.67 N"
        )
        longitude = right.text_input(
            "Longitude", str(saved.longitude_deg) if saved else "", placeholder="Such as 11.85 E"
        )
        if st.form_submit_button("Save the position"):
            is_given = latitude.strip() or longitude.strip()
            site.change_settings(position=Position.parse(latitude, longitude) if is_given else None)
            _done("The position is saved.")
    if saved:
        st.caption(f"The sun is {'up' if is_sun_up(saved, time.time()) else 'down'} there now.")


def _patience(site: Site, contacts: Contacts) -> None:
    st.markdown("##### What is said, and when")
    with st.form("patience", border=False):
        tower = st.text_input(
            "The tower's name", contacts.tower, placeholder=site.alerts.tower, max_chars=60
        )
        fault_s = st.number_input(
            "Alert after a camera or disk fault of (seconds)",
            value=contacts.fault_after_s,
            step=10.0,
            format="%g",
        )
        no_answer_min = st.number_input(
            "Alert after being unsure for (minutes)",
            value=contacts.no_answer_after_min,
            step=5.0,
            format="%g",
        )
        if st.form_submit_button("Save these"):
            change_contacts(
                site.home,
                lambda saved: replace(
                    saved,
                    tower=tower.strip(),
                    fault_after_s=fault_s,
                    no_answer_after_min=no_answer_min,
                ),
            )
            _done("Saved.")
