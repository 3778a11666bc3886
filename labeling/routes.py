"""The routes behind Label and Review. A stroke cannot wait for Streamlit to run a page again."""

import base64
from collections.abc import Callable
from typing import Any, Literal

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import FileResponse, JSONResponse
from pydantic import BaseModel, Field, ValidationError

from core.photos import encode_jpeg
from labeling import showing
from labeling.changes import Change, Name, apply_change
from labeling.claims import Claims
from labeling.intake import Intake
from labeling.queue import labelling_queue
from labeling.records import LabelError, Status
from labeling.selecting import Selector
from labeling.showing import Json
from labeling.store import LabelStore

PREFIX = "/api/page/labels"
MOST_AT_ONCE = 500


class Opening(BaseModel):
    tab: Name
    who: Name
    photo: int | None = Field(None, ge=0, lt=2**63)  # None asks for the next in the queue.
    skipped: list[int] = []
    finished: list[int] = []  # Submitted or deleted, which the store may not have heard yet.


class Shown(BaseModel):
    sha256: Name
    revision: int = Field(ge=0, lt=2**63)


class Sync(BaseModel):
    tab: Name
    who: Name
    # Each is checked by itself, so that a bad one cannot hold up those behind it.
    changes: list[Any] = Field([], max_length=MOST_AT_ONCE)
    shown: Shown | None = None
    known: set[str] = set()  # Keys of the edits that the editor has.
    is_selecting: bool = False


class Decision(BaseModel):
    who: Name
    status: Literal[Status.APPROVED, Status.SENT_BACK]
    photos: list[Shown] = Field(max_length=MOST_AT_ONCE)
    comment: str = Field("", max_length=1000)


def routes(intake_for: Callable[[str], Intake]) -> APIRouter:
    router = APIRouter(prefix=PREFIX, include_in_schema=False)
    claims, selector = Claims(), Selector()

    def open_store() -> LabelStore:
        return intake_for("").store

    @router.post("/open")
    def open_photo(asked: Opening) -> Response:
        intake = intake_for(asked.who)
        store = intake.store
        queue = [p for p in labelling_queue(store, asked.skipped) if p.id not in asked.finished]
        photo_id = asked.photo
        if photo_id is None:
            ids = {photo.sha256: photo.id for photo in queue}
            free = claims.take_first_free(list(ids), tab=asked.tab, who=asked.who)
            photo_id = ids[free] if free else None
        answer: Json = {
            "waiting": len(queue),
            "following": next((p.sha256 for p in queue if p.id != photo_id), None),
        }
        if photo_id is not None:
            try:
                intake.refresh(store.label(photo_id).photo)
                answer["label"] = showing.for_editing(store, store.label(photo_id))
            except LabelError as error:
                answer["broken"] = {"id": photo_id, "cause": str(error)}
        return JSONResponse(answer)

    @router.post("/sync")
    def sync(sent: Sync) -> Response:
        """Saves changes in order. After any error but a refusal, the editor sends them again."""
        store, refusals = open_store(), []
        for change in sent.changes:
            try:
                apply_change(store, selector, Change.model_validate(change))
            except LabelError as error:
                refusals.append(str(error))
            except ValidationError as error:
                refusals.append(f"A change could not be read: {error.errors()[0]['msg']}.")
        answer: Json = {
            "refusals": refusals,
            "sent_back": [photo.id for photo in store.photos(status=Status.SENT_BACK)],
        }
        if sent.shown and (photo := store.find(sent.shown.sha256)):
            answer["others"] = claims.keep(photo.sha256, tab=sent.tab, who=sent.who)
            answer["label"] = showing.facts(photo)
            if photo.revision != sent.shown.revision:
                answer["label"] = showing.progress(store, store.label(photo.id), known=sent.known)
        if sent.is_selecting:
            selector.begin_loading()
            answer["selector"] = selector.describe()
        return JSONResponse(answer)

    @router.post("/leave/{tab}")
    def leave(tab: str) -> None:
        claims.give_up(tab=tab)

    @router.get("/photo/{sha256}")
    def picture(sha256: str) -> Response:
        store = open_store()
        if not (store.find(sha256) and store.working_path(sha256).is_file()):
            raise HTTPException(404, "The photo's file is missing.")
        return FileResponse(store.working_path(sha256))

    @router.get("/submitted")
    def submitted() -> Response:
        photos = open_store().photos(status=Status.SUBMITTED)
        return JSONResponse([showing.facts(photo) for photo in photos])

    @router.get("/review/{sha256}")
    def review(sha256: str) -> Response:
        store = open_store()
        return JSONResponse(showing.for_review(store, store.label(store.require(sha256).id)))

    @router.get("/card/{sha256}")
    def card(sha256: str) -> Response:
        """The picture comes with its revision, so that only what was seen is approved."""
        store = open_store()
        label = store.label(store.require(sha256).id)
        rgb, notes = showing.thumbnail(store, label)
        address = f"data:image/jpeg;base64,{base64.b64encode(encode_jpeg(rgb)).decode()}"
        return JSONResponse(showing.facts(label.photo) | {"picture": address, "notes": notes})

    @router.post("/decide")
    def decide(decision: Decision) -> Response:
        store, refusals = open_store(), []
        for shown in decision.photos:
            try:
                store.set_status(
                    store.require(shown.sha256).id,
                    decision.status,
                    revision=shown.revision,
                    who=decision.who,
                    comment=decision.comment,
                )
            except LabelError as error:
                refusals.append(str(error))
        return JSONResponse({"refusals": refusals})

    return router
