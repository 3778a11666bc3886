"""Answers a request to launch, and puts it on record before the answer goes out."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from core.clock import now_s
from core.live.current_verdict import Reading
from core.live.other_headings import OtherHeadings
from core.record.launches import Launch, Launches, new_id
from core.record.recorder import Recorder, on_record
from core.site.journal import local_time

LONGEST_WAIT_S = 0.4  # For the disk. After that the answer goes out, and the writer tries on.


@dataclass(frozen=True, kw_only=True)
class Asked:
    pilot: str | None = None
    heading_deg: float | None = None
    note: str | None = None
    override: str | None = None  # Why the pilot launches against a hold. It changes no answer.


class LaunchDesk:
    def __init__(self, store: Launches, headings: OtherHeadings, recorder: Recorder) -> None:
        self._store, self._headings, self._recorder = store, headings, recorder
        self._jotting = ThreadPoolExecutor(1)
        self._drawing = ThreadPoolExecutor(1)

    def ask(self, asked: Asked) -> Launch:
        """The launch as it is kept, with `on_record` and `problem`."""
        moment, moment_s = time.time(), now_s()
        self._recorder.keep_video(moment_s)
        reading = self._headings.read(asked.heading_deg)
        launch = self._launch(asked, reading, moment)
        launch["film_s"] = round(moment_s, 3)
        problem = None
        try:
            self._jotting.submit(self._store.jot, launch).result(LONGEST_WAIT_S)
        except OSError as error:  # A timeout is one too.
            problem = f"This launch is not on record yet: {error.strerror or 'the disk is slow'}."
        writer = self._recorder.writer
        writer.launches.append(launch)
        self._drawing.submit(self._keep_picture, launch["id"], reading)
        return launch | {"on_record": not problem, "problem": problem or self._recorder.error}

    def _launch(self, asked: Asked, reading: Reading, moment: float) -> Launch:
        corridor, survey = reading.settings.corridor, reading.settings.survey
        set_deg = corridor.heading_deg if corridor else None
        return {
            "id": new_id(moment),
            "asked_at": local_time(moment).isoformat(timespec="milliseconds"),
            **vars(asked),
            "heading_deg": set_deg if asked.heading_deg is None else asked.heading_deg,
            **reading.to_json(),
            "settings": on_record(reading.settings),
            "survey": survey.name if survey else None,
            "film": self._recorder.film.name,
        }

    def _keep_picture(self, launch_id: str, reading: Reading) -> None:
        """The very frame that the answer was about, with what was found in it."""
        writer = self._recorder.writer
        if reading.sighting:
            writer.launch_pictures.append((launch_id, reading.sighting.overlay_jpeg))
        writer.wake()
