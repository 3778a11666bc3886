"""The routes behind Quick check. The page fetches ahead, so a tap waits for none of them."""

from dataclasses import astuple
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from console.site import Site
from core.photos import encode_jpeg, fit_within, read_photo
from labeling.quick_check.answers import give_answer
from labeling.quick_check.moments import Moments
from labeling.quick_check.spots import Answer

FRAME_PX = 480
Who = Annotated[str, Query(min_length=1, max_length=60)]


def routes(site: Site) -> APIRouter:
    router = APIRouter(prefix="/api/page/quick-check", include_in_schema=False)

    @router.get("")
    def waiting() -> list[dict[str, Any]]:
        return [
            {"id": m.id, "taken": m.taken, "box": astuple(m.box), "shown": astuple(m.shown)}
            for m in Moments(site.home).waiting()
        ]

    @router.get("/{moment_id}/loop")
    def loop(moment_id: int) -> Response:
        return Response(Moments(site.home).loop(moment_id), media_type="image/jpeg")

    @router.get("/{moment_id}/frame")
    def frame(moment_id: int) -> Response:
        moments = Moments(site.home)
        rgb = read_photo(moments.frame_path(moments.moment(moment_id).frame), side_px=FRAME_PX)
        return Response(encode_jpeg(fit_within(rgb, FRAME_PX)), media_type="image/jpeg")

    @router.put("/{moment_id}", status_code=204)
    def answer(moment_id: int, who: Who, answer: Answer | None = None) -> None:
        """Without an answer, it takes back the one that was given."""
        give_answer(Moments(site.home), site.intake(who), moment_id, answer)

    return router
