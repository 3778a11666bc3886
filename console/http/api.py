"""The launcher's HTTP API."""

import asyncio
from dataclasses import replace
from importlib.metadata import version
from typing import Annotated, Any

from fastapi import FastAPI, HTTPException, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_LATEST
from pydantic import BaseModel, Field

from console.http import feed
from console.http.metrics import render_metrics
from console.site import Site
from core.corridor.looks import finest_look_px
from core.drawing import colour_mask
from core.errors import InputError
from core.live.current_verdict import Sighting
from core.obstacles import Obstacle
from core.photos import encode_png, read_photo
from core.reasons import Reason, Verdict
from core.rules import Window

MAX_UPLOAD_MB = 100
MAX_WAITING_CHECKS = 16


class PhotoVerdict(BaseModel):
    verdict: Verdict
    reasons: list[Reason] = Field(description="Empty only when the verdict is safe.")
    advice: list[str] = Field(description="What to do about each reason.")
    obstacle_pixels: int
    threshold: int
    obstacles: list[Obstacle]
    suggested_heading_deg: float | None = Field(
        description="The nearest clear heading. Advice only."
    )
    hint: str | None


class LiveVerdict(PhotoVerdict):
    clear_to_launch: bool = Field(description="Safe, and from a live camera.")
    live: bool = Field(description="False for the simulator, a replay, or no fresh frame.")
    frame_age_s: float | None = Field(description="Null before the first frame.")
    valid_for_s: float = Field(description="Count it from when you sent the request.")
    approaching: list[str]
    clear_in_s: float | None
    detail: str | None
    model: str


def _picture(media_type: str) -> dict[str, Any]:
    answers = {200: {"content": {media_type: {}}}, 503: {"description": "No fresh frame."}}
    return {"response_class": Response, "responses": answers}


def create_api(site: Site, **options: Any) -> FastAPI:
    # FastAPI's own documentation pages load scripts from elsewhere.
    api = FastAPI(
        title="safelaunch",
        version=version("safelaunch"),
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
        **options,
    )
    api.include_router(feed.routes(site))
    one_at_a_time, places = asyncio.Lock(), asyncio.Semaphore(MAX_WAITING_CHECKS)

    @api.exception_handler(InputError)
    def refuse(request: Request, error: InputError) -> Response:
        return JSONResponse({"detail": str(error)}, 422)

    def fresh() -> Sighting:
        if sighting := site.engine.read().sighting:
            return sighting
        raise HTTPException(503, "there is no fresh frame")

    @api.get("/api/verdict", response_model=LiveVerdict)
    async def verdict() -> dict[str, Any]:
        """The verdict now. Launch only on `clear_to_launch`."""
        return site.engine.read().to_json()

    @api.get("/api/camera.jpg", **_picture("image/jpeg"))
    def camera() -> Response:
        return Response(fresh().frame.jpeg(), media_type="image/jpeg")

    @api.get("/api/segmented.png", **_picture("image/png"))
    def segmented(
        values: Annotated[bool, Query(description="MaSTr1325 values.")] = False,
    ) -> Response:
        mask = fresh().result.mask
        return Response(encode_png(mask if values else colour_mask(mask)), media_type="image/png")

    @api.get("/api/overlay.jpg", **_picture("image/jpeg"))
    def overlay() -> Response:
        return Response(fresh().overlay_jpeg, media_type="image/jpeg")

    body = {
        "requestBody": {"required": True, "content": {"image/*": {}, "multipart/form-data": {}}}
    }

    @api.post("/api/check", response_model=PhotoVerdict, openapi_extra=body)
    async def check(
        request: Request, window: str | None = None, threshold: int | None = None
    ) -> dict[str, Any]:
        """Check one photo under the settings in force. The live verdict is not affected."""
        rules = site.engine.settings
        survey = rules.survey
        if survey and window is not None:
            survey = replace(survey, is_optional=True)
        rules = replace(
            rules,
            window=rules.window if window is None else Window.parse(window),
            threshold=rules.threshold if threshold is None else threshold,
        )
        if places.locked():
            raise HTTPException(429, f"{MAX_WAITING_CHECKS} photos are already waiting")

        def run(photo: bytes) -> dict[str, Any]:
            rgb = read_photo(photo, side_px=finest_look_px(rules.corridor))
            return site.engine.checker.check_by(rgb, rules, survey).to_json()

        async with places, one_at_a_time:
            try:
                photo = await asyncio.wait_for(_photo_in(request), 60)
            except TimeoutError:
                raise HTTPException(408, "the photo took over a minute to arrive") from None
            return await run_in_threadpool(run, photo)

    @api.get("/api/health", responses={503: {"description": "No fresh frame."}})
    async def health() -> Response:
        """Whether frames are being checked, whatever they show."""
        reading = site.engine.read()
        is_of_the_past = any(reason.meaning.needs_reconnecting for reason in reading.reasons)
        is_ok = bool(reading.sighting) and not (is_of_the_past or site.engine.settings_error)
        answer = {"ok": is_ok, "reasons": reading.reasons, "problems": site.problems()}
        return JSONResponse(answer, 200 if is_ok else 503)

    @api.get("/metrics", response_class=Response)
    def metrics() -> Response:
        return Response(render_metrics(site.engine), media_type=CONTENT_TYPE_LATEST)

    return api


async def _photo_in(request: Request) -> bytes:
    """The body itself, or the first file of a form."""
    too_large = HTTPException(413, f"a photo may be at most {MAX_UPLOAD_MB} MB")
    if int(request.headers.get("content-length", 0)) > MAX_UPLOAD_MB * 1e6:
        raise too_large
    received = 0

    async def counted() -> Any:
        nonlocal received
        message = await request.receive()
        received += len(message.get("body", b""))
        if received > MAX_UPLOAD_MB * 1e6:
            raise too_large
        return message

    limited = Request(request.scope, counted)
    if not request.headers.get("content-type", "").startswith("multipart/"):
        return await limited.body()
    async with limited.form(max_files=1) as form:
        for part in form.values():
            if not isinstance(part, str):
                return await part.read()
    raise InputError("the form holds no file")
