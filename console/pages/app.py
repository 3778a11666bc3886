"""The menu."""

from collections.abc import Callable

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from console.pages import flight, history, live, models, photos
from console.pages.setup.page import setup_page
from console.site import Site
from labeling.intake import Intake
from labeling.pages import editor, gallery, review, upload
from widgets.name import ask_name, who
from widgets.text import errors_shown, show_notice

STYLE = """<style>
[data-testid=stMainBlockContainer] { padding: 3.2rem 1.5rem 2rem }
[data-testid=stHeader] { background: none }
h1 { font-size: 1.8rem !important; padding-top: 0 !important }
.st-key-canvas-frame [data-stale=true] { opacity: 1 !important }
table :is(th, td) { padding: 0.25rem 0.5rem !important; font-size: 0.9rem }
@media (max-width: 1100px) {
  [data-testid=stHorizontalBlock]:has(table) > [data-testid=stColumn] { min-width: 100% }
}
@media (orientation: portrait) {
  [data-testid=stColumn]:has(.stPlotlyChart),
  .st-key-set-up > div > * > [data-testid=stColumn] { min-width: 100% }
}
</style>"""


def show(site: Site) -> None:
    # Without an icon of its own, the browser would fetch each page's icon from Google.
    st.set_page_config("safelaunch", "🛟", layout="wide", initial_sidebar_state=210)
    st.html(STYLE)
    pages: dict[str, StreamlitPage] = {}

    def page(title: str, icon: str, draw: Callable[[Site], None]) -> StreamlitPage:
        def run() -> None:
            with errors_shown():
                draw(site)

        path = title.lower().replace(" ", "-")
        pages[path] = st.Page(
            run, title=title, icon=f":material/{icon}:", url_path=path, default=not pages
        )
        return pages[path]

    def for_crew(draw: Callable[[Intake], None]) -> Callable[[Site], None]:
        def run(site: Site) -> None:
            ask_name()
            draw(site.intake(who()))

        return run

    menu = {
        "Operate": [
            page("Live", "videocam", live.live_page),
            page("Check photos", "image_search", photos.photos_page),
            page("History", "history", history.history_page),
            page("Fleet", "cell_tower", live.fleet_page),
            page("Set up", "tune", setup_page),
        ],
        "Teach": [
            page("Add photos", "upload", for_crew(upload.upload_page)),
            page("Label", "brush", for_crew(editor.editor_page)),
            page("Review", "fact_check", for_crew(review.review_page)),
            page("Gallery", "photo_library", for_crew(gallery.gallery_page)),
            page("Retrain", "model_training", models.retrain_page),
            page("Models", "layers", models.models_page),
        ],
        "Flight": [
            page("Depth", "landscape", flight.depth_page),
            page("Pilots", "joystick", flight.pilots_page),
            page("Landing", "flight_land", flight.landing_page),
        ],
    }
    st.session_state.pages = pages
    chosen = st.navigation(menu, expanded=True)
    with st.container(key="notices"):
        show_notice()
    chosen.run()
