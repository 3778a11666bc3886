"""The shapes of the API's JSON."""

from typing import Annotated, Any

from fastapi import Response
from pydantic import BaseModel, ConfigDict, Field

from core.obstacles import Obstacle
from core.reasons import Reason, Verdict

HEADING = "Degrees to the right of where the camera points. By default, the set heading."
Text = Annotated[str | None, Field(max_length=2000)]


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


class LaunchRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)

    pilot: Text = None
    heading_deg: float | None = Field(None, ge=-360, le=360, strict=True, description=HEADING)
    note: Text = None
    override: Text = Field(None, description="Why you launch against a hold. It is only kept.")


class _Launch(LiveVerdict):
    id: str
    asked_at: str
    pilot: str | None
    heading_deg: float | None = Field(description="What was answered for. Null for a window.")
    note: str | None
    override: str | None


class LaunchAnswer(_Launch):
    on_record: bool = Field(description="False if the disk is full or slow. It is tried again.")
    problem: str | None = Field(description="Why something is not being kept. Tell the pilot.")


class ListedLaunch(BaseModel):
    id: str
    asked_at: str
    pilot: str | None = None
    heading_deg: float | None = None
    note: str | None = None
    override: str | None = None
    clear_to_launch: bool | None = None
    verdict: Verdict | None = None
    reasons: list[Reason] | None = None
    error: str | None = Field(None, description="Only if its file is damaged.")


class VerdictChange(BaseModel):
    at_s: float
    verdict: Verdict
    reasons: list[Reason]


class Footage(BaseModel):
    """Times count from the request."""

    from_s: float = Field(description="-10, unless the console had only just started.")
    to_s: float = Field(description="20, unless it is still being filmed, or the console stopped.")
    verdicts: list[VerdictChange] = Field(description="Those of the set heading.")
    video_from_s: float | None = Field(description="Null if there was no picture.")


class KeptLaunch(_Launch):
    settings: dict[str, Any]
    survey: str | None
    footage: Footage | None


def file_of(media_type: str, status: int | None = None, when: str = "") -> dict[str, Any]:
    """The options of a route that answers with a file, or else with that status."""
    failure = {status: {"description": when}} if status else {}
    return {"response_class": Response, "responses": {200: {"content": {media_type: {}}}} | failure}
