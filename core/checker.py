"""One frame in, one verdict out."""

from pathlib import Path

import numpy as np

from core.classes import Rgb
from core.corridor.looks import look_along
from core.errors import InputError
from core.inspection import Inspection, inspect
from core.judging import judge
from core.result import CheckResult
from core.rules import Corridor, Rules, Window, Zone
from core.site.home import SHIPPED_MODEL, Home
from core.view.framing import Framing
from core.view.survey import Survey
from core.vision.clarity import detail_maps
from core.vision.evidence import Evidence
from core.vision.first_look import FirstLook
from core.vision.runtime import ProvenNetwork
from core.vision.second_look import take_second_looks


class LaunchChecker:
    """Checks single frames. One checker can serve several threads."""

    def __init__(self, model: Path | str | None = None) -> None:
        """`model` is a model folder. By default, the one in use in the home folder."""
        self.first_look = ProvenNetwork(Path(model) if model else Home.locate().model_in_use())
        self.second_look = self._companion("second-look")
        self.clarity = self._companion("clarity")
        self._last_framing: Framing | None = None

    def _companion(self, name: str) -> ProvenNetwork:
        """A site retrains the first look alone, so its model uses the other networks as shipped."""
        own = self.first_look.folder / name
        return ProvenNetwork(own if own.is_dir() else SHIPPED_MODEL / name)

    def check(
        self,
        rgb: Rgb,
        window: Window | None = None,
        *,
        threshold: int = 0,
        corridor: Corridor | None = None,
        ignore: tuple[Zone, ...] = (),
    ) -> CheckResult:
        rules = Rules(window=window, threshold=threshold, corridor=corridor, ignore=tuple(ignore))
        return self.check_by(rgb, rules)

    def check_by(self, rgb: Rgb, rules: Rules, survey: Survey | None = None) -> CheckResult:
        return judge(self.inspect(rgb, rules, survey))

    def inspect(self, rgb: Rgb, rules: Rules, survey: Survey | None = None) -> Inspection:
        _require_frame(rgb)
        first = FirstLook(self.first_look, rgb, fixed_side_px=self.first_look.fixed_side_px)
        framing = self._framing(first.frame, rules, survey)
        evidence = self._look(first, framing)
        clarity = self.clarity(detail_maps(evidence.rgb, evidence.grey))
        size_wh = (rgb.shape[1], rgb.shape[0])
        return inspect(evidence, clarity, framing.with_the_sea(evidence), size_wh=size_wh)

    def _framing(self, frame: Rgb, rules: Rules, survey: Survey | None) -> Framing:
        """A fixed camera has the same one frame after frame, and its maps take time to draw."""
        framing, last = Framing.of(frame, rules, survey), self._last_framing
        if last and framing.is_same_as(last):
            return last
        self._last_framing = framing
        return framing

    def _look(self, first: FirstLook, framing: Framing) -> Evidence:
        if self.first_look.fixed_side_px:  # A published network is run as it was published.
            return Evidence.of_first_look(first.frame, first.logits)
        if window := framing.rules.rectangle:
            first.at_window(window)
        if framing.geometry:
            look_along(first, framing.geometry, framing.unwatched)
        network = self.second_look.answers_to
        return take_second_looks(network, first, framing.searched, framing.beside)


def _require_frame(rgb: object) -> None:
    if not (isinstance(rgb, np.ndarray) and rgb.dtype == np.uint8 and rgb.shape[2:] == (3,)):
        found = f"{rgb.dtype} {rgb.shape}" if isinstance(rgb, np.ndarray) else type(rgb).__name__
        raise InputError(f"a frame is an RGB uint8 array (height, width, 3), not {found}")
    if not rgb.size:
        raise InputError("the frame is empty")
