"""Try a camera out, and measure a delay that it has had from the start."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace

import cv2
import numpy as np

from core.camera.capture import Capture, Frame
from core.classes import Rgb
from core.clock import now_s
from core.corridor.looks import HEAD_M, HEAD_PX
from core.drawing import draw_overlay
from core.errors import InputError
from core.inspection import Inspection
from core.judging import judge
from core.live.engine import Engine
from core.live.freeze import FreezeWatch
from core.live.lateness import MAX_LAG_S, SLOW_GAP_S, Lateness
from core.photos import resize
from core.reasons import Reason
from core.site.settings import Settings

TEST_S = 2.5
LEAST_FRAMES = 3
COVERED_CHANGE = 30  # Grey levels, on average over the picture.
LONGEST_DELAY_S = 15.0


@dataclass(frozen=True, eq=False)
class Trial:
    picture: Rgb
    facts: str
    problems: list[str]  # Empty if it is good enough.


def try_camera(engine: Engine, settings: Settings) -> Trial:
    """Watches the camera of those settings for a moment. One that cannot be read is an error."""
    with ExitStack() as stack:
        frame_after: Callable[[float], Frame] = engine.frame_after
        # A USB or Pi camera can only be opened once.
        if settings.source != engine.settings.source or not engine.read().sighting:
            capture = Capture(settings.source, engine.opener, certificate=settings.certificate)
            frame_after = stack.enter_context(closing(capture)).frame_after
        freeze, lateness = FreezeWatch(), Lateness()
        frames, lags_s = [frame_after(0)], []
        while frames[-1].arrived_s - frames[0].arrived_s < TEST_S or len(frames) < LEAST_FRAMES:
            frames.append(frame := frame_after(frames[-1].arrived_s + 0.1))
            seen = engine.checker.inspect(frame.rgb, replace(settings, survey=None))
            freeze.see(seen, frame.arrived_s)
            lags_s.append(lateness.lag_s(frame.timing))
    gap_s = float(np.median([each.timing.gap_s or 0 for each in frames[1:]]))
    delay_s = settings.delay_s + float(np.median(lags_s[len(lags_s) // 2 :]))
    tests = {
        Reason.FROZEN: seen.shows_the_view and (freeze.is_frozen or not freeze.has_seen_motion),
        Reason.TOO_SLOW: gap_s >= SLOW_GAP_S,
        Reason.LAGGING: delay_s > MAX_LAG_S + settings.delay_s,
    }
    faults = [fault for fault in seen.faults if not fault.meaning.shows_the_view]
    faults += [reason for reason, applies in tests.items() if applies]
    problems = [fault.meaning.advice for fault in faults] + _shortcomings(frame, seen)
    width, height = frame.size_wh
    rate = f"{1 / max(gap_s, 0.008):.0f} frames a second"
    delay = f", at least {delay_s:.1f} s late" if round(delay_s, 1) else ""
    facts = f"{width} × {height} pixels, {rate}{delay}."
    return Trial(draw_overlay(judge(seen)), facts, problems)


def _shortcomings(frame: Frame, seen: Inspection) -> list[str]:
    lines = [] if frame.live else ["It is not a live camera, so it never clears a launch."]
    if geometry := seen.geometry:
        # Half of what the finest look asks for is where a head begins to be missed.
        reach_m = HEAD_M * geometry.px_a_metre(1, frame.size_wh[0]) / (HEAD_PX / 2)
        if reach_m < geometry.corridor.length_m:
            lines.append(f"It has too few pixels to show a swimmer beyond {reach_m:.0f} m.")
    return lines


def measure_delay_s(engine: Engine) -> float:
    """The time from now, when someone covers the lens, until the picture shows that."""
    covered_s, frame = now_s(), engine.frame_after(0)
    before = _thumbnail(frame.rgb)
    while frame.arrived_s - covered_s < LONGEST_DELAY_S:
        frame = engine.frame_after(frame.arrived_s + 1e-3)
        if cv2.absdiff(_thumbnail(frame.rgb), before).mean() > COVERED_CHANGE:
            return round(max(0.0, frame.arrived_s - covered_s), 2)
    raise InputError(f"The picture did not change within {LONGEST_DELAY_S:g} s. Cover the lens.")


def _thumbnail(rgb: Rgb) -> Rgb:
    return resize(rgb, (32, 18))
