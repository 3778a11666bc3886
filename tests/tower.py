"""A site whose camera, clocks and threads are driven by the test, so that hours take no time."""

import time
from dataclasses import replace

from console.site import Site
from core.camera.capture import Frame
from core.camera.shot import Timing
from core.live import other_headings
from core.live.current_verdict import Reading, Sighting
from core.live.look_ahead import Forecast
from core.record import launching, recorder

START = 1_750_000_000  # A whole second, in June 2025.


class Tower:
    def __init__(self, home, monkeypatch, **settings):
        self.clock_s, self.wall_offset_s = 1000.0, START - 1000.0
        monkeypatch.setattr(time, "time", lambda: self.now)
        for module in (recorder, launching, other_headings):
            monkeypatch.setattr(module, "now_s", lambda: self.clock_s)
        self.site = Site(home, {"source": "rtsp://pilot:hunter2@127.0.0.1/sea"} | settings)
        self.engine, self.recorder = self.site.engine, self.site.recorder
        self.reading = Reading(
            reasons=(), frame_age_s=0, sighting=None, settings=self.engine.settings, model="m"
        )
        self.engine.read = lambda: self.reading
        self._results = {}

    @property
    def now(self):
        return self.clock_s + self.wall_offset_s

    def change(self, **settings):
        self.engine._in_force.settings = replace(self.engine.settings, **settings)

    def show(self, rgb=None, *reasons, seconds=1, fps=5, forecast=None, has_seen_motion=True):
        """The frame's own reasons count too. Without a frame there are only those given."""
        result = None if rgb is None else self._checked(rgb)
        for _ in range(round(seconds * fps)):
            self.clock_s += 0.5 / fps
            sighting = None
            if result:
                frame = Frame(rgb, Timing(arrived_s=self.clock_s), rgb.shape[1::-1], live=True)
                sighting = Sighting(frame, result, forecast or Forecast(), has_seen_motion)
            self.reading = replace(
                self.reading,
                reasons=(*(result.reasons if result else ()), *reasons),
                sighting=sighting,
                settings=self.engine.settings,
            )
            self.site.headings._note()
            self.recorder._step()
            self.clock_s += 0.5 / fps

    def _checked(self, rgb):
        if id(rgb) not in self._results:
            settings = self.engine.settings
            self._results[id(rgb)] = (
                rgb,
                self.engine.checker.check_by(rgb, settings, settings.survey),
            )
        return self._results[id(rgb)][1]

    def save(self):
        writer = self.recorder.writer
        with writer._open_journal:
            writer._write_launches()
            writer._write_history()
