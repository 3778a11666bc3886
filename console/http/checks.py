"""`POST /api/check`: the verdict on a photo."""

import asyncio
from dataclasses import replace
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from fastapi import APIRouter, HTTPException, Request, UploadFile
from fastapi.concurrency import run_in_threadpool
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import ClientDisconnect

from console.http.answers import PhotoVerdict
from console.http.refusing import limited_body
from console.site import Site
from core.corridor.looks import finest_look_px
from core.errors import InputError
from core.photos import read_photo
from core.rules import Window

MAX_UPLOAD_MB = 100
MAX_WAITING_CHECKS = 16
IN_MEMORY_BYTES = 4_000_000  # A larger photo waits for its turn in a temporary file.
_BODY = {"requestBody": {"required": True, "content": {"image/*": {}, "multipart/form-data": {}}}}


def routes(site: Site) -> APIRouter:
    router = APIRouter()
    one_at_a_time, places = asyncio.Lock(), asyncio.Semaphore(MAX_WAITING_CHECKS)

    @router.post("/api/check", response_model=PhotoVerdict, openapi_extra=_BODY)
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

        def run(photo: IO[bytes]) -> dict[str, Any]:
            photo.seek(0)
            rgb = read_photo(photo.read(), side_px=finest_look_px(rules.corridor))
            return site.engine.checker.check_by(rgb, rules, survey).to_json()

        async with places:
            try:
                photo = await asyncio.wait_for(_photo_in(request), 60)
            except ClientDisconnect:
                raise HTTPException(400, "the photo was cut off") from None
            except TimeoutError:
                raise HTTPException(408, "the photo took over a minute to arrive") from None
            # Only a photo that has arrived takes a turn, so a slow upload holds nobody up.
            with photo:
                async with one_at_a_time:
                    return await run_in_threadpool(run, photo)

    return router


async def _photo_in(request: Request) -> IO[bytes]:
    """The body itself, or the file of a form."""
    refusal = f"a photo may be at most {MAX_UPLOAD_MB} MB"
    chunks = limited_body(request, MAX_UPLOAD_MB * 10**6, refusal)
    if not request.headers.get("content-type", "").startswith("multipart/"):
        upload = UploadFile(SpooledTemporaryFile(IN_MEMORY_BYTES))  # type: ignore[arg-type]  # noqa: SIM115
        async for chunk in chunks:
            await upload.write(chunk)
        return upload.file
    try:
        form = await MultiPartParser(request.headers, chunks, max_files=1).parse()
    except MultiPartException as error:
        raise HTTPException(400, error.message) from None
    for part in form.values():
        if not isinstance(part, str):
            return part.file
    raise InputError("the form holds no file")
