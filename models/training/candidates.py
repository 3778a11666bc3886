"""Train any architecture, and export it as a model folder."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.torch
import torch

from core.checker import LaunchChecker
from core.classes import OBSTACLE, Array, Rgb
from core.errors import InputError
from core.vision.segmenter import WEIGHTS_FILE, read_record
from data.sets.batches import Source, draw_batch
from data.sets.corpus import source_of
from data.simulator.dataset import write_frames
from models.export.model_folder import export
from models.networks.lookout import Lookout, Network
from models.networks.published import PUBLISHED, Published, published_batch, train_published
from models.registry import OURS
from models.training.finetune import finetune
from models.training.loop import Budget, Plan, Progress, best_device, blend
from models.training.mining import mine_false_alarms
from models.training.recipe import settle_normalisation, train_lookout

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
    network: Network, sources: Sequence[Source], cutouts: Sequence[Array] = ()
) -> list[Rgb]:
    rng = np.random.default_rng(0)
    if network.fixed_side_px:
        return list(published_batch(sources, network.fixed_side_px, rng)[0])
    return list(draw_batch(sources, rng, size=CALIBRATION_CROPS, cutouts=cutouts)[0])


def average_models(
    folders: Sequence[Path], sources: Sequence[Source], cutouts: Sequence[Array], out: Path
) -> None:
    """Of runs that each started from the one before. Their mean errs less than any of them."""
    records = [read_record(folder) for folder in folders]
    if any(record.get("architecture") != OURS for record in records):
        raise InputError(f"only {OURS} models can be averaged")
    network, (mean, *others) = Lookout(), [build(OURS, folder).state_dict() for folder in folders]
    for count, weights in enumerate(others, 2):
        mean = blend(mean, weights, 1 / count)
    network.load_state_dict(mean)
    settle_normalisation(network.to(best_device()), sources, cutouts)
    runs = [record["training"] for record in records]
    export(
        network,
        out,
        calibration_crops(network, sources, cutouts),
        architecture=OURS,
        data=records[-1]["data"],
        training={"steps": sum(run["steps"] for run in runs), "mean_of": runs},
    )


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
            "training": {
                "steps": progress.step,
                "minutes": round(progress.seconds / 60, 1),
                "seed": self.seed,
            },
        }

    def base_model(
        self, sources: Sequence[Source], cutouts: Sequence[Array], out: Path, *, start: Path | None
    ) -> None:
        """Our network by the full recipe, from ImageNet weights, or from `start` and its errors."""
        torch.manual_seed(self.seed)
        network = build(OURS, start) if start else Lookout(pretrained=True)
        assert isinstance(network, Lookout)
        mined = [mine_false_alarms(LaunchChecker(start), sources)] if start else []
        progress = train_lookout(
            network, [*sources, *mined], cutouts, self._plan, pace=0.5 if start else 1
        )
        settle_normalisation(network, sources, cutouts)
        examples = calibration_crops(network, sources, cutouts)
        export(network, out, examples, **self._facts(OURS, sources, progress))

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
            progress, blends = finetune(network, sources, simulated, self._plan), BLENDS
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
