"""`/api/launches`: ask to launch, and read what was kept."""

from typing import Annotated, Any

import pydantic
from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from console.http.answers import KeptLaunch, LaunchAnswer, LaunchRequest, ListedLaunch, file_of
from console.http.refusing import FirstDay, LastDay, limited_body
from console.site import Site
from core.errors import InputError
from core.record.launches import Launch
from core.record.launching import Asked
from core.site.journal import EARLIEST_DAY, LATEST_DAY, span_of_days

MAX_REQUEST_BYTES = 100_000
_BODY = {
    "requestBody": {"content": {"application/json": {"schema": LaunchRequest.model_json_schema()}}}
}


def routes(site: Site) -> APIRouter:
    router = APIRouter(prefix="/api/launches")
    store = site.launches

    def kept(launch_id: str) -> Launch:
        if not store.has(launch_id):
            raise HTTPException(404, "there is no launch with that id")
        return store.get(launch_id)

    def file(content: bytes | None, media_type: str, name: str) -> Response:
        if content is None:
            raise HTTPException(404, f"that launch has no {name}")
        return Response(content, media_type=media_type)

    @router.post("", response_model=LaunchAnswer, openapi_extra=_BODY)
    async def ask_to_launch(request: Request) -> Launch:
        """Launch only on `clear_to_launch`. The request is kept, cleared or not."""
        return await run_in_threadpool(site.desk.ask, await _asked_in(request))

    @router.get("", response_model=list[ListedLaunch], response_model_exclude_unset=True)
    def launches(
        first: FirstDay = None,
        last: LastDay = None,
        limit: Annotated[int, Query(ge=1, le=1000)] = 100,
        before: Annotated[str | None, Query(description="The last id of the page before.")] = None,
    ) -> list[Launch]:
        """The newest first."""
        span = span_of_days(first or EARLIEST_DAY, last or LATEST_DAY)
        ids = [each for each in store.ids(*span) if before is None or each < before]
        return [store.listed(each) for each in ids[:limit]]

    @router.get("/{launch_id}", response_model=KeptLaunch)
    def launch(launch_id: str) -> dict[str, Any]:
        found = kept(launch_id)
        footage = store.footage(found)
        return found | {"footage": footage and vars(footage)}

    @router.get("/{launch_id}/video.mp4", **file_of("video/mp4", 404, "There was no picture."))
    def video(launch_id: str) -> Response:
        """From 10 s before the request to 20 s after, or as much as is on record so far."""
        footage = store.footage(kept(launch_id))
        return file(footage.mp4() if footage else None, "video/mp4", "video")

    @router.get("/{launch_id}/overlay.jpg", **file_of("image/jpeg", 404, "There was no picture."))
    def overlay(launch_id: str) -> Response:
        """The frame that the answer was about."""
        return file(store.picture(kept(launch_id)["id"]), "image/jpeg", "picture")

    @router.get("/{launch_id}/survey.zip", **file_of("application/zip", 404, "There was none."))
    def survey(launch_id: str) -> Response:
        """The survey that was in force."""
        path = site.home.surveys / f"{kept(launch_id)['survey']}.zip"
        return file(path.read_bytes() if path.exists() else None, "application/zip", "survey")

    return router


async def _asked_in(request: Request) -> Asked:
    """Whatever its Content-Type says, since `curl -d` calls JSON a form."""
    chunks = limited_body(request, MAX_REQUEST_BYTES, "a request may be at most 100 kB")
    body = b"".join([chunk async for chunk in chunks]).decode("utf-8-sig", "replace")
    try:
        return Asked(**LaunchRequest.model_validate_json(body.strip() or "{}").model_dump())
    except pydantic.ValidationError as error:
        problems = (": ".join([*map(str, each["loc"]), each["msg"]]) for each in error.errors())
        takes = ", ".join(LaunchRequest.model_fields)
        raise InputError(f"{'; '.join(problems)}. A launch takes JSON with {takes}") from None
