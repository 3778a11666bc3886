"""The menu: a few entries, some of which hold several pages."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from console.pages import (
    alerts,
    fleet,
    fleet_link,
    flight,
    history,
    live,
    models,
    photos,
    quick_check,
)
from console.pages.setup.page import setup_page
from console.site import Site
from labeling.intake import Intake
from labeling.pages import editor, gallery, review, upload
from widgets.name import ask_name, who
from widgets.text import errors_shown, show_notice

STYLE = Path(__file__).with_name("web") / "console.css"
Draw = Callable[[Site], None]


@dataclass(frozen=True)
class Entry:
    """One line of the menu, which leads to the first of its pages."""

    title: str
    icon: str
    pages: dict[str, Draw]
    is_offered: Callable[[Site], bool] = lambda site: True


def _for_crew(draw: Callable[[Intake], None]) -> Draw:
    def run(site: Site) -> None:
        ask_name()
        draw(site.intake(who()))

    return run


def _has_fleet(site: Site) -> bool:
    return site.engine.settings.mqtt is not None


MENU = [
    Entry("Live", "videocam", {"Live": live.live_page}),
    Entry("History", "history", {"History": history.history_page}),
    Entry("Check photos", "image_search", {"Check photos": photos.photos_page}),
    Entry("Fleet", "cell_tower", {"Fleet": fleet.fleet_page}, _has_fleet),
    Entry(
        "Set up",
        "tune",
        {
            "Set up": setup_page,
            "Alerts": alerts.alerts_page,
            "Fleet link": fleet_link.fleet_link_page,
        },
    ),
    Entry("Quick check", "touch_app", {"Quick check": quick_check.quick_check_page}),
    Entry(
        "Label",
        "brush",
        {
            "Label": _for_crew(editor.editor_page),
            "Add photos": _for_crew(upload.upload_page),
            "Review": _for_crew(review.review_page),
            "Gallery": _for_crew(gallery.gallery_page),
        },
    ),
    Entry(
        "Retrain", "model_training", {"Retrain": models.retrain_page, "Models": models.models_page}
    ),
    Entry(
        "Flight",
        "flight",
        {"Depth": flight.depth_page, "Pilots": flight.pilots_page, "Landing": flight.landing_page},
    ),
]


def _address(title: str) -> str:
    return title.lower().replace(" ", "-")


def _page(title: str, draw: Draw, site: Site) -> StreamlitPage:
    def run() -> None:
        with errors_shown():
            draw(site)

    return st.Page(run, title=title, url_path=_address(title), default=title == MENU[0].title)


def _show_menu(site: Site, pages: dict[str, StreamlitPage], current: Entry) -> None:
    with st.sidebar.container(key="menu", gap="xsmall"):
        for entry in MENU:
            if not entry.is_offered(site):
                continue
            first_page = pages[_address(next(iter(entry.pages)))]
            # The style marks the entry that is open, whichever of its pages is shown.
            with st.container(key="menu-current" if entry is current else None):
                st.page_link(
                    first_page, label=entry.title, icon=f":material/{entry.icon}:", width="stretch"
                )


def _show_neighbours(pages: dict[str, StreamlitPage], current: Entry) -> None:
    with st.container(key="neighbours", horizontal=True, gap="xsmall"):
        if len(current.pages) > 1:
            for title in current.pages:
                st.page_link(pages[_address(title)])


def show(site: Site) -> None:
    # Without an icon of its own, the browser would fetch each page's icon from Google.
    st.set_page_config("safelaunch", "🛟", layout="wide", initial_sidebar_state=200)
    st.html(STYLE)
    pages = {
        _address(title): _page(title, draw, site)
        for entry in MENU
        for title, draw in entry.pages.items()
    }
    st.session_state.pages = pages
    chosen = st.navigation(list(pages.values()), position="hidden")
    current = next(entry for entry in MENU if chosen.title in entry.pages)
    _show_menu(site, pages, current)
    _show_neighbours(pages, current)
    with st.container(key="notices"):
        show_notice()
    chosen.run()
