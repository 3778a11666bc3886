"""What the API does not understand, it refuses: a typo must not get another question's answer."""

from collections.abc import AsyncGenerator
from datetime import date
from typing import Annotated

from fastapi import HTTPException, Query, Request, Response
from starlette.routing import Route

from core.errors import InputError

FirstDay = Annotated[date | None, Query(alias="from", description="A day at the site.")]
LastDay = Annotated[date | None, Query(alias="to", description="The last day, included.")]


async def known_parameters_only(request: Request) -> None:
    known = [parameter.alias for parameter in request.scope["route"].dependant.query_params]
    for name in request.query_params:
        if name not in (*known, "token"):
            takes = ", ".join(known) or "none"
            raise InputError(f"unknown parameter {name!r}; this request takes {takes}")
        if len(request.query_params.getlist(name)) > 1:
            raise InputError(f"the parameter {name!r} is given twice")


def unknown_paths() -> list[Route]:
    """They go last. The pages behind the API would answer any path with HTML."""

    async def refuse(request: Request) -> Response:
        asked = f"{request.method} {request.url.path}"
        raise HTTPException(404, f"there is no {asked}; /api/openapi.json lists what there is")

    methods = ["GET", "POST", "PUT", "PATCH", "DELETE"]
    return [Route(path, refuse, methods=methods) for path in ("/api", "/api/{rest:path}")]


async def limited_body(request: Request, most_bytes: int, refusal: str) -> AsyncGenerator[bytes]:
    received = 0
    if int(request.headers.get("content-length", 0)) > most_bytes:
        raise HTTPException(413, refusal)
    async for chunk in request.stream():
        received += len(chunk)
        if received > most_bytes:
            raise HTTPException(413, refusal)
        yield chunk
