"""Train any architecture on a site's photos, and export the candidates for the gate."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.torch
import torch

from core.checker import LaunchChecker
from core.classes import OBSTACLE, Rgb
from core.errors import InputError
from core.site.home import SHIPPED_MODEL
from core.vision.runtime import WEIGHTS_FILE, read_record
from data.augment.props import NO_PROPS, Props
from data.sets.batches import Source, draw_batch
from data.sets.corpus import source_of
from data.sets.site import SiteBatches
from data.simulator.dataset import write_frames
from models.export.model_folder import export
from models.networks.lookout import Lookout, Network
from models.networks.published import PUBLISHED, Published, published_batch, train_published
from models.registry import OURS
from models.training.finetune import finetune
from models.training.loop import Budget, Plan, Progress, blend, facts_of

REHEARSED_FRAMES = 80
CALIBRATION_CROPS = 96
# How much of the new weights to take, and how much to add to the log odds of an obstacle.
BLENDS = [(1.0, 0.0), (1.0, 0.25), (1.0, 0.5), (0.75, 0.25), (0.5, 0.25)]


def build(architecture: str, start: Path | None = None) -> Network:
    """With the weights in `start`, if that is a model of this architecture."""
    network = Lookout() if architecture == OURS else PUBLISHED[architecture]()
    if start and read_record(start).get("architecture") == architecture:
        try:
            network.load_state_dict(safetensors.torch.load_file(start / WEIGHTS_FILE))
        except (safetensors.SafetensorError, RuntimeError) as error:
            raise InputError(f"{start / WEIGHTS_FILE}: damaged, or another network's") from error
    return network


def calibration_crops(
    network: Network, sources: Sequence[Source], props: Props = NO_PROPS
) -> list[Rgb]:
    rng = np.random.default_rng(0)
    if network.fixed_side_px:
        return list(published_batch(sources, network.fixed_side_px, rng)[0])
    return list(draw_batch(sources, rng, size=CALIBRATION_CROPS, props=props)[0])


@dataclass(frozen=True)
class Training:
    scratch: Path  # Holds the checkpoint, so a second run here carries on from the first.
    budget: Budget
    seed: int
    report: Callable[[Progress], None]

    @property
    def _plan(self) -> Plan:
        return Plan(self.budget, self.seed, self.scratch / "checkpoint.safetensors", self.report)

    def _facts(
        self, architecture: str, sources: Sequence[Source], progress: Progress
    ) -> dict[str, Any]:
        return {
            "architecture": architecture,
            "data": {source.name: len(source.samples) for source in sources},
            "training": facts_of(progress, self._plan),
        }

    def candidates(
        self, architecture: str, sources: Sequence[Source], *, start: Path | None
    ) -> Iterator[Path]:
        """Model folders, the boldest first. Each is exported only when it is asked for."""
        torch.manual_seed(self.seed)
        network = build(architecture, start)
        before = {name: value.clone() for name, value in network.state_dict().items()}
        if isinstance(network, Published):
            progress, blends = train_published(network, sources, self._plan), BLENDS[:1]
        else:
            assert isinstance(network, Lookout)
            simulated = source_of(
                "simulator", write_frames(self.scratch / "simulated", count=REHEARSED_FRAMES), 1
            )
            batches = SiteBatches(sources, simulated, LaunchChecker(start or SHIPPED_MODEL))
            progress, blends = finetune(network, batches, self._plan), BLENDS
            sources = [*sources, simulated]
        after = {name: value.clone() for name, value in network.state_dict().items()}
        examples = calibration_crops(network, sources)
        for share, caution in blends:
            network.load_state_dict(blend(before, after, share))
            if isinstance(network, Lookout) and network.head.bias is not None:
                network.head.bias.data[OBSTACLE] += caution
            folder = self.scratch / f"candidate-{share}-{caution}"
            export(
                network,
                folder,
                examples,
                **self._facts(architecture, sources, progress),
                blend=share,
                caution=caution,
            )
            yield folder
