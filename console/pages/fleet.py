"""Fleet: a card for each site on the broker."""

import streamlit as st

from console.pages.watching import watching_component
from console.site import Site


def fleet_page(site: Site) -> None:
    st.title("Fleet")
    if site.engine.settings.mqtt is None:
        st.info(
            "One site needs no broker. To see several, give each an `[mqtt]` table in its settings."
        )
        st.code(
            f'# {site.home.settings}\n[mqtt]\nhost = "broker.example"\nsite = "Långedrag"', "toml"
        )
    watching_component("fleet")
