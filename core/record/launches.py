"""Launch requests on disk: a JSON file and a picture for each, and the video that they share."""

import json
import re
import secrets
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from core.errors import InputError
from core.files.atomic import write_atomically
from core.reasons import Reason, verdict_of
from core.record.film import AFTER_S, BEFORE_S
from core.record.reels import Picture, Reel, as_mp4, since_key
from core.record.shelf import Shelf
from core.site.home import Home
from core.site.journal import local_time

LAUNCH_FORMAT = 1
Launch = dict[str, Any]  # As the API gives it.
_ID = re.compile(r"\d{8}-\d{6}-\d{3}-[0-9a-f]{4}")


def _stamp(moment: float) -> str:
    """In UTC to the millisecond, so that names sort by time."""
    return datetime.fromtimestamp(moment, UTC).strftime("%Y%m%d-%H%M%S-%f")[:-3]


def new_id(moment: float) -> str:
    return f"{_stamp(moment)}-{secrets.token_hex(2)}"


def time_of(launch_id: str) -> float:
    day, clock, milliseconds, _ = launch_id.split("-")
    return datetime.fromisoformat(f"{day}T{clock}.{milliseconds}Z").timestamp()


@dataclass(frozen=True)
class Footage:
    """What is on record of the time round one launch. Times count from the request."""

    from_s: float
    to_s: float
    verdicts: list[dict[str, Any]]  # Each change.
    video_from_s: float | None
    pictures: list[Picture]

    def mp4(self) -> bytes | None:
        return as_mp4(self.pictures) if self.pictures else None


class Launches:
    """Nothing here is ever removed."""

    def __init__(self, home: Home) -> None:
        self._folder = home.launches

    def _path(self, launch_id: str, suffix: str) -> Path:
        return self._folder / f"{launch_id}{suffix}"

    def shelf(self, film: str) -> Shelf:
        return Shelf(self._folder / "video" / film)

    def jot(self, launch: Launch) -> None:
        """Quickly, and so that a kill cannot lose it. Only `save` outlasts a power cut."""
        self._folder.mkdir(parents=True, exist_ok=True)
        draft = self._folder / f".{launch['id']}.part"
        try:
            draft.write_bytes(_packed(launch))
            draft.replace(self._path(launch["id"], ".json"))
        finally:
            draft.unlink(missing_ok=True)

    def save(self, launch: Launch) -> None:
        write_atomically(self._path(launch["id"], ".json"), _packed(launch))

    def save_picture(self, launch_id: str, jpeg: bytes) -> None:
        write_atomically(self._path(launch_id, ".jpg"), jpeg)

    def has(self, launch_id: str) -> bool:
        return bool(_ID.fullmatch(launch_id)) and self._path(launch_id, ".json").exists()

    def ids(self, start: float, end: float) -> list[str]:
        """The newest first."""
        first, last = _stamp(start), _stamp(end)
        names = (path.stem for path in self._folder.glob("*.json"))
        return sorted((n for n in names if first <= n < last and _ID.fullmatch(n)), reverse=True)

    def get(self, launch_id: str) -> Launch:
        path = self._path(launch_id, ".json")
        try:
            launch = dict(json.loads(path.read_bytes()))
        except (ValueError, TypeError) as error:
            raise InputError(f"{path}: damaged") from error
        if (version := launch.pop("format", None)) != LAUNCH_FORMAT:
            raise InputError(f"{path}: format {version} needs a newer safelaunch")
        return launch

    def listed(self, launch_id: str) -> Launch:
        """One damaged file must not hide the others, nor itself."""
        try:
            return self.get(launch_id)
        except InputError as error:
            asked_at = local_time(time_of(launch_id)).isoformat(timespec="milliseconds")
            return {"id": launch_id, "asked_at": asked_at, "error": str(error)}

    def picture(self, launch_id: str) -> bytes | None:
        path = self._path(launch_id, ".jpg")
        return path.read_bytes() if path.exists() else None

    def footage(self, launch: Launch) -> Footage | None:
        asked_s = launch["film_s"]
        start_s, end_s = asked_s - BEFORE_S, asked_s + AFTER_S
        if not (reels := self.shelf(launch["film"]).between(start_s, end_s)):
            return None
        reel = Reel.joined(reels)
        pictures = [picture for picture in reel.pictures if picture.at <= end_s]
        # The video begins at the key picture that the one shown at `start_s` is decoded from.
        if count_before := sum(picture.at <= start_s for picture in pictures):
            pictures = pictures[since_key(pictures, count_before - 1) :]
        from_s = max(start_s, reel.start)
        return Footage(
            from_s=round(from_s - asked_s, 3),
            to_s=round(min(end_s, reel.end) - asked_s, 3),
            verdicts=_changes(reel, from_s, end_s, asked_s),
            video_from_s=round(pictures[0].at - asked_s, 3) if pictures else None,
            pictures=pictures,
        )


def _packed(launch: Launch) -> bytes:
    return json.dumps({"format": LAUNCH_FORMAT, **launch}, indent=1).encode()


def _changes(reel: Reel, start_s: float, end_s: float, asked_s: float) -> list[dict[str, Any]]:
    """The verdict in force at the start, and each change after it."""
    reasons_at = {max(at_s, start_s): reasons for at_s, reasons in reel.verdicts if at_s <= end_s}
    return [
        {
            "at_s": round(at_s - asked_s, 3),
            "verdict": verdict_of(map(Reason, reasons)),
            "reasons": reasons,
        }
        for at_s, reasons in reasons_at.items()
    ]
