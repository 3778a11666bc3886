"""The launcher's HTTP API."""

from importlib.metadata import version
from typing import Annotated, Any

from fastapi import Depends, FastAPI, HTTPException, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_LATEST

from console.http import checks, feed, history, launches, quick_check
from console.http.answers import HEADING, LiveVerdict, file_of
from console.http.metrics import render_metrics
from console.http.refusing import known_parameters_only, unknown_paths
from console.site import Site
from core.drawing import colour_mask
from core.errors import InputError
from core.live.current_verdict import Sighting
from core.photos import encode_png
from labeling import routes as label_routes


def _picture(media_type: str) -> dict[str, Any]:
    return file_of(media_type, 503, "No fresh frame.")


def create_api(site: Site, **options: Any) -> FastAPI:
    # FastAPI's own documentation pages load scripts from elsewhere.
    api = FastAPI(
        title="safelaunch",
        version=version("safelaunch"),
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
        dependencies=[Depends(known_parameters_only)],
        **options,
    )
    for part in (feed, checks, launches, history, quick_check):
        api.include_router(part.routes(site))
    api.include_router(label_routes.routes(site.intake))

    @api.exception_handler(InputError)
    def refuse(request: Request, error: InputError) -> Response:
        return JSONResponse({"detail": str(error)}, 422)

    @api.exception_handler(OSError)
    def fail(request: Request, error: OSError) -> Response:
        return JSONResponse({"detail": f"The disk refused: {error}"}, 507)

    def fresh() -> Sighting:
        if sighting := site.engine.read().sighting:
            return sighting
        raise HTTPException(503, "there is no fresh frame")

    @api.get("/api/verdict", response_model=LiveVerdict)
    async def verdict(
        heading_deg: Annotated[float | None, Query(ge=-360, le=360, description=HEADING)] = None,
    ) -> dict[str, Any]:
        """The verdict now. Launch only on `clear_to_launch`."""
        if heading_deg is None:
            return site.engine.read().to_json()
        return (await run_in_threadpool(site.headings.read, heading_deg)).to_json()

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

    @api.get("/api/health", responses={503: {"description": "No fresh frame, or a fault."}})
    async def health() -> Response:
        """Whether frames are being checked, and the tower has none of the faults that alert."""
        now = site.alerts.health()
        return JSONResponse(now.to_json(), 200 if now.ok else 503)

    @api.get("/metrics", response_class=Response)
    def metrics() -> Response:
        return Response(render_metrics(site.engine), media_type=CONTENT_TYPE_LATEST)

    api.router.routes += unknown_paths()
    return api
