"""The routes behind the live pages. One response carries picture, verdict and age together."""

import asyncio
import json
import time

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import JSONResponse

from console.site import Site
from core.camera.sources import shown
from core.clock import now_s
from core.live.current_verdict import Reading

LONGEST_WAIT_S = 0.25


def routes(site: Site) -> APIRouter:
    router = APIRouter(prefix="/api/page", include_in_schema=False)
    engine = site.engine

    async def next_reading(after: float) -> Reading:
        loop, changed = asyncio.get_running_loop(), asyncio.Event()

        def wake() -> None:
            loop.call_soon_threadsafe(changed.set)

        engine.listeners.append(wake)
        try:
            if _stamp(engine.read()) == after:
                await asyncio.wait_for(changed.wait(), LONGEST_WAIT_S)
        except TimeoutError:
            pass
        finally:
            engine.listeners.remove(wake)
        return engine.read()

    @router.get("/live")
    async def live(after: float = -1) -> Response:
        """A line of JSON, then the JPEG unless the page already has it."""
        asked_s = time.monotonic()
        reading = await next_reading(after)
        sighting = reading.sighting
        state = reading.to_json() | {
            "waited_s": time.monotonic() - asked_s,
            "stamp": _stamp(reading),
            "source": shown(reading.settings.source),
            "problems": site.problems(),
            "not_kept": site.recorder.error,
            "plan": _plan(reading),
        }
        is_new = sighting is not None and state["stamp"] != after
        picture = sighting.overlay_jpeg if sighting and is_new else b""
        return Response(json.dumps(state).encode() + b"\n" + picture)

    @router.get("/recent")
    async def recent() -> Response:
        now = int(time.time())
        seconds = [(now - second, *rest) for second, *rest in list(site.recorder.recent)]
        return JSONResponse({"seconds": seconds, "threshold": engine.settings.threshold})

    @router.post("/label")
    def label() -> dict[str, str]:
        """The newest frame, with all the detail that the check had."""
        if not (sighting := engine.read().sighting):
            raise HTTPException(409, "There is no fresh frame. Find the moment in History.")
        taken = round(time.time() - (now_s() - sighting.frame.arrived_s), 3)
        return {"detail": site.send_to_labelling(sighting.frame.jpeg(), taken=taken)}

    @router.get("/fleet")
    async def fleet() -> Response:
        return JSONResponse(site.fleet.look())

    @router.get("/thumbnail")
    async def thumbnail(name: str, n: int = 0) -> Response:
        """`n` only makes the browser fetch a new one."""
        return Response(site.fleet.board.thumbnail(name), media_type="image/jpeg")

    return router


def _plan(reading: Reading) -> dict[str, object] | None:
    if not (corridor := reading.settings.corridor):
        return None
    return {
        "length_m": corridor.length_m,
        "fov_deg": corridor.fov_deg,
        "heading_deg": corridor.heading_deg,
        "clear": [each.heading_deg for each in reading.headings if each.clear],
        "blocked": [each.heading_deg for each in reading.headings if not each.clear],
    }


def _stamp(reading: Reading) -> float:
    return reading.sighting.frame.arrived_s if reading.sighting else 0
