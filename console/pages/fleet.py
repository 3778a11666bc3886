"""Fleet: a card for each site on the broker."""

import streamlit as st

from console.pages.watching import watching_component
from console.site import Site


def fleet_page(site: Site) -> None:
    st.title("Fleet")
    if site.engine.settings.mqtt is None:
        st.info("One site needs no broker. To see several here, link each to the same one.")
        st.page_link(st.session_state.pages["fleet-link"], label="Set up the fleet link")
        return
    watching_component("fleet")
