"""The recipe for the shipped model: its three networks, and what they are taught from."""

import math
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
import torch

from core.errors import InputError
from core.files.atomic import locked, write_atomically
from core.site.home import SHIPPED_MODEL
from core.vision.runtime import ProvenNetwork, read_record
from data.augment.props import Props
from data.sets import corpus
from data.sets.batches import Source
from data.sets.boxes import object_boxes, portrait_boxes
from models.export.model_folder import export
from models.networks.clarity import Clarity
from models.networks.lookout import Lookout
from models.networks.second_look import SecondLook
from models.registry import OURS
from models.teachers.dino import SUMMARY_SIZE
from models.teachers.lessons import Lessons, prepare_lessons
from models.teachers.outlines import write_cutouts
from models.training.candidates import build, calibration_crops
from models.training.clarity import spoilt_frames, train_clarity
from models.training.first_look import settle_normalisation, train_lookout
from models.training.loop import Budget, Plan, Progress, best_device, blend, facts_of
from models.training.mining import mine_false_alarms
from models.training.second_look import as_seen, train_second_look

# Each network's share of the steps that are asked for, and of the minutes.
SHARES = {"first-look": (1.0, 0.45), "second-look": (0.8, 0.35), "clarity": (1.0, 0.2)}
MOST_SPOILT_FRAMES = 15_000
CALIBRATION_EXAMPLES = 400


@dataclass(frozen=True)
class BaseModel:
    """Every stage keeps its result under `out`, so a run that is cut short carries on."""

    data: Path
    out: Path
    start: Path | None  # An earlier model, whose weights and errors the run starts from.
    budget: Budget
    seed: int
    report: Callable[[str, float], None]

    def train(self, part: str) -> None:
        torch.manual_seed(self.seed)
        trainers = (self._train_first_look, self._train_second_look, self._train_clarity)
        dict(zip(SHARES, trainers, strict=True))[part](self._plan(part))

    def average(self, folders: Sequence[Path]) -> None:
        """The first look from the mean of runs that each started from the one before."""
        records = [read_record(folder) for folder in folders]
        if any(record.get("architecture") != OURS for record in records):
            raise InputError(f"only {OURS} models can be averaged")
        mean, *others = [build(OURS, folder).state_dict() for folder in folders]
        for count, weights in enumerate(others, 2):
            mean = blend(mean, weights, 1 / count)
        network = Lookout()
        network.load_state_dict(mean)
        runs = [record["training"] for record in records]
        steps = sum(run["steps"] for run in runs)
        self._export_first_look(network.to(best_device()), {"steps": steps, "mean_of": runs})

    @property
    def scratch(self) -> Path:
        return self.out / "scratch"

    @cached_property
    def cutouts(self) -> Path:
        boxes = [*portrait_boxes(self.data), *object_boxes(self.data)]
        with locked(self.scratch, timeout_s=math.inf):
            write_cutouts(boxes, self.scratch / "cutouts", partial(self.report, "Outlining"))
        return self.scratch / "cutouts"

    @cached_property
    def _props(self) -> Props:
        return corpus.training_props(self.data, self.cutouts)

    @cached_property
    def _earlier_model(self) -> ProvenNetwork:
        return ProvenNetwork(self.start or SHIPPED_MODEL)

    @cached_property
    def _lessons_file(self) -> Path:
        """Making the lessons also makes the masks that the data lacks."""
        path, masks, props = self.scratch / "lessons.safetensors", self._masks, self._props
        sets = corpus.labelled_samples(self.data) | corpus.unmasked_samples(self.data, masks)
        with locked(self.scratch, timeout_s=math.inf):
            if not path.exists():
                shutil.rmtree(masks, ignore_errors=True)
                prepare_lessons(
                    self._earlier_model,
                    [each for samples in sets.values() for each in corpus.for_training(samples)],
                    object_boxes(self.data),
                    props,
                    cutouts=self.cutouts,
                    seed=self.seed,
                    report=partial(self.report, "Asking the teacher"),
                ).save(path)
        return path

    @property
    def _masks(self) -> Path:
        return self.scratch / "masks"

    @cached_property
    def _sources(self) -> list[Source]:
        assert self._lessons_file.exists()
        return corpus.training_sources(self.data, masks=self._masks, scratch=self.scratch)

    def _plan(self, part: str) -> Plan:
        steps, minutes = SHARES[part]
        budget = Budget(steps * self.budget.steps, minutes * self.budget.minutes)

        def report(progress: Progress) -> None:
            self.report(f"Training the {part} network", progress.share_of(budget))

        return Plan(budget, self.seed, self.scratch / part / "checkpoint.safetensors", report)

    def _train_first_look(self, plan: Plan) -> None:
        network = build(OURS, self.start) if self.start else Lookout(pretrained=True)
        assert isinstance(network, Lookout)
        sources = [*self._sources, mine_false_alarms(self._earlier_model, self._sources)]
        progress = train_lookout(network, sources, self._props, plan, pace=0.6 if self.start else 1)
        start = self._earlier_model.version if self.start else "ImageNet"
        self._export_first_look(network, facts_of(progress, plan) | {"start": start})

    def _export_first_look(self, network: Lookout, training: dict[str, Any]) -> None:
        settle_normalisation(network, self._sources, self._props, steps=training["steps"])
        export(
            network,
            self.out,
            calibration_crops(network, self._sources, self._props),
            architecture=OURS,
            data={source.name: len(source.samples) for source in self._sources},
            training=training,
        )

    def _train_second_look(self, plan: Plan) -> None:
        lessons = Lessons.load(self._lessons_file)
        network = SecondLook(SUMMARY_SIZE, pretrained=True)
        progress = train_second_look(network, lessons, self._props, plan)
        rng = np.random.default_rng(self.seed)
        picks = rng.integers(len(lessons.pictures), size=CALIBRATION_EXAMPLES)
        export(
            network,
            self.out / "second-look",
            [as_seen(picture, rng) for picture in lessons.pictures[picks]],
            data={"close-ups": len(lessons.pictures)},
            training=facts_of(progress, plan),
        )

    def _train_clarity(self, plan: Plan) -> None:
        path = plan.checkpoint.with_name("frames.safetensors")
        if not path.exists():
            whole_frames = [s for s in self._sources if s.name not in ("objects", "land")]
            count = int(min(MOST_SPOILT_FRAMES, 3 * plan.budget.steps))
            report = partial(self.report, "Spoiling frames")
            maps, labels = spoilt_frames(whole_frames, count, self.seed, report)
            write_atomically(path, safetensors.numpy.save({"maps": maps, "labels": labels}))
        frames, network = safetensors.numpy.load_file(path), Clarity()
        progress = train_clarity(network, frames["maps"], frames["labels"], plan)
        export(
            network,
            self.out / "clarity",
            list(frames["maps"][:CALIBRATION_EXAMPLES]),
            data={"frames": len(frames["maps"])},
            training=facts_of(progress, plan),
        )
