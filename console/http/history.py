"""The report, the CSV, and the routes behind the History page."""

import json
from datetime import date
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query, Response
from fastapi.responses import HTMLResponse, JSONResponse, StreamingResponse

from console.http.answers import file_of
from console.http.refusing import FirstDay, LastDay
from console.site import Site
from core.photos import encode_jpeg, fit_within, read_photo
from core.record import timeline
from core.record.events import events, events_csv
from core.site.journal import Journal, days_or_last_month, span_of_days

THUMBNAIL_PX = 240
Moment = Annotated[int, Query(ge=0, le=7 * 10**9)]  # In Unix seconds.


def routes(site: Site) -> APIRouter:
    router = APIRouter(prefix="/api")

    def journal() -> Journal:
        return Journal(site.home.journal)

    @router.get("/report.html", response_class=HTMLResponse)
    def report(first: FirstDay = None, last: LastDay = None) -> str:
        """One page that prints well. By default, of the last 30 days."""
        from console.report.page import report_page  # Few consoles ever need its libraries.

        days, engine = days_or_last_month(first, last), site.engine
        return report_page(site.home, *days, settings=engine.settings, checker=engine.checker)

    @router.get("/events.csv", **file_of("text/csv"))
    def listed_events(first: FirstDay = None, last: LastDay = None) -> Response:
        """Each safe spell, hold, night and outage. By default, of the last 30 days."""
        span = span_of_days(*days_or_last_month(first, last))
        return StreamingResponse(events_csv(events(journal(), *span)), media_type="text/csv")

    @router.get("/page/history/view", include_in_schema=False)
    def view(start: Moment, end: Moment) -> Response:
        return JSONResponse(timeline.view(site.home, start, end, site.engine.settings.position))

    @router.get("/page/history/day", include_in_schema=False)
    def day(day: date) -> Response:
        return JSONResponse(timeline.day(site.home, day))

    @router.get("/page/history/moment", include_in_schema=False)
    def moment(at: Moment) -> Response:
        """A line of JSON, then the JPEG if there is one."""
        still = site.recorder.pictures.at(at)
        facts = timeline.moment(site.home, at, still)
        picture = (still.with_overlay or still.jpeg) if still else b""
        return Response(json.dumps(facts).encode() + b"\n" + picture)

    @router.get("/page/history/thumbnail", include_in_schema=False)
    def thumbnail(at: Moment) -> Response:
        if not (still := site.recorder.pictures.at(at)):
            return Response(status_code=204)
        small = fit_within(read_photo(still.jpeg, side_px=THUMBNAIL_PX), THUMBNAIL_PX)
        return Response(encode_jpeg(small), media_type="image/jpeg")

    @router.post("/page/history/label", include_in_schema=False)
    def label(at: Moment) -> dict[str, Any]:
        if not (still := site.recorder.pictures.at(at)):
            raise HTTPException(409, "That picture has made room for newer ones.")
        return {"detail": site.send_to_labelling(still.jpeg, taken=still.at)}

    return router
