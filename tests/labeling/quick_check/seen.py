"""Checked frames in which the test says what the model suspects."""

import numpy as np

from core.camera.capture import Frame
from core.camera.shot import Timing
from core.inspection import Inspection
from core.judging import judge
from core.live.current_verdict import Sighting
from core.live.look_ahead import Forecast
from core.rules import Rules, Window
from core.view.framing import Framing
from core.vision.evidence import Evidence
from core.vision.findings import in_window
from core.vision.second_look import FAINT
from labeling.quick_check.collector import Picker

WINDOW = Window(0.1, 0.5, 0.9, 1)
NOON = 1.7e9


def sighting(*blobs, time_s=0.0, holds=True, faults=(), grey=90):
    """Each blob is left, top, side and log odds. Sky fills the upper half of 960 x 540 pixels."""
    rgb = np.full((540, 960, 3), grey, np.uint8)
    logits = np.zeros((135, 240, 4), np.float32)
    logits[:68, :, 2] = logits[68:, :, 1] = 8
    odds = np.full((540, 960), -8, np.float32)
    for left, top, side, blob_odds in blobs:
        odds[top : top + side, left : left + side] = blob_odds
        rgb[top : top + side, left : left + side] = 220
    evidence, rules = Evidence(rgb, logits, odds, odds > FAINT), Rules(window=WINDOW)
    framing = Framing(rules, (540, 960))
    inspection = Inspection(
        rules=rules,
        framing=framing,
        size_wh=(960, 540),
        evidence=evidence,
        watched=framing.way,
        things=in_window(evidence, evidence.marked, WINDOW),
        faults=list(faults),
    )
    frame = Frame(rgb, Timing(arrived_s=time_s), (960, 540), live=True)
    return Sighting(frame, judge(inspection, things=None if holds else []), Forecast())


def watch(home, *blobs, lasting_s=0.3, at_s=0.0, picker=None, **options):
    """Shows the picker those blobs, and then clear water."""
    picker = picker or Picker(home)
    for tick_s in np.arange(0, lasting_s + 2, 0.5):
        shown = blobs if tick_s < lasting_s else ()
        time_s = at_s + float(tick_s)
        picker.see(sighting(*shown, time_s=time_s, **options), taken=NOON + time_s)
