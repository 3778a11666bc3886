"""History: what the verdict was, and why."""

import json
from datetime import date, timedelta

import streamlit as st

from console.pages import charts
from console.site import Site
from core.reasons import Verdict
from core.site.journal import Journal, Period, local_time, periods_csv
from widgets import plots
from widgets.files import download_button
from widgets.lists import one_page_of
from widgets.text import plain

MAX_LISTED = 2000
PER_PAGE = 25


def history_page(site: Site) -> None:
    st.title("History")
    journal, today = Journal(site.home.journal), date.today()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        days = st.date_input("Days", (today - timedelta(days=6), today), width=240) or (today,)
        verdicts = st.pills("Verdicts", [v.value for v in Verdict], selection_mode="multi") or list(
            Verdict
        )
        first, last = days[0], days[-1]
        download_button(
            "Export CSV",
            lambda: periods_csv(journal.periods(first, last, verdicts=verdicts)),
            "history.csv",
        )
        refresh = st.button("Refresh")
    hours = journal.availability(first, last, live=True)
    if not hours:
        st.caption(
            "No live camera on these days. The hours are those of the simulator or a replay."
        )
    plots.show(charts.availability(hours or journal.availability(first, last, live=False)))

    # New periods come all the time, and must not move the one that is being looked at.
    query = (first, last, verdicts)
    if (
        refresh
        or "period" not in st.session_state
        or st.session_state.get("history_query") != query
    ):
        st.session_state.history_query = query
        st.session_state.periods = journal.periods(first, last, verdicts=verdicts, limit=MAX_LISTED)
    listing, details = st.columns([2, 3])
    with listing:
        periods = {period.id: period for period in one_page_of(st.session_state.periods, PER_PAGE)}
    with listing.container(height=460):
        chosen = st.radio(
            f"Periods, the newest first (at most {MAX_LISTED})",
            periods,
            key="period",
            format_func=lambda n: _line(periods[n]),
        )
    if chosen is not None:
        with details:
            _details(site, journal, periods[chosen])


def _line(period: Period) -> str:
    length = timedelta(seconds=round(period.ended - period.started))
    when = f"{local_time(period.started):%b %d %H:%M:%S}"
    return f"{when} **{period.verdict}** for {length} {period.reasons.replace('_', ' ')}"


def _details(site: Site, journal: Journal, period: Period) -> None:
    if snapshot := journal.snapshot(period.id):
        st.image(snapshot[1], width="stretch")
        if st.button("This was wrong: send it to labelling"):
            site.send_to_labelling(snapshot[0], taken=period.started, who="operator")
            st.toast("Sent to labelling.")
    else:
        st.info("No snapshot: there was no frame, or it has made room for newer ones.")
    st.caption(
        f"Model {plain(period.model)}, {'live' if period.live else 'not a live camera'}. Settings:"
    )
    st.json(json.loads(period.settings), expanded=1)
