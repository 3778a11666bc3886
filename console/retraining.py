"""Retraining from end to end: split, train, export, gate, promote."""

import hashlib
import math
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from console.job import Job, JobStatus
from core.checker import LaunchChecker
from core.errors import InputError
from core.site.home import SHIPPED_MODEL, Home
from core.vision.runtime import read_record
from data.formats.pairs import find_pairs
from data.sets.batches import Source
from data.sets.corpus import source_of
from data.sets.splits import HELD_OUT, TRAINING
from labeling.datasets import approved_pairs, split_approved
from labeling.material import Material
from labeling.store import LabelStore
from models.evaluation.gate import Gate
from models.evaluation.report import gate_record
from models.registry import OURS, Registry

TRAINING_SHARE = 0.7  # Of the minutes. The rest is for preparing, exporting and the gate.
SITE_WEIGHT = 5  # A site photo is drawn this many times as often as another, as in the thesis.
MAX_HELD_OUT = 150
# Our network has learned what there is to learn after this many steps, so it ends there.
USUAL_STEPS, STEPS_A_PHOTO = 600, 20
FEWEST_STEPS = 30  # Fewer teach nothing, so on a busy computer it runs past its minutes.
PROMOTED = "The new model passed its tests, and was put to use."
REFUSED = "The new model was refused, and the old one stays in use."


class _CancelledError(Exception):
    pass


@dataclass(frozen=True)
class Request:
    minutes: float
    data: Sequence[Path] = ()
    architecture: str = OURS
    seed: int = 0
    steps: int | None = None


def retrain(home: Home, request: Request, report: Callable[[str, float], None]) -> JobStatus:
    job, status = Job(home), JobStatus(state="running", message="Preparing")
    published_s = 0.0

    def tell(message: str, share: float, losses: Sequence[float] = ()) -> None:
        nonlocal published_s
        if job.is_cancelled():
            raise _CancelledError
        report("Retraining", share)
        if message != status.message or time.monotonic() - published_s > 1:
            status.message, status.share = message, share
            status.losses = list(losses or status.losses)
            job.publish(status)
            published_s = time.monotonic()

    with job.claimed():
        try:
            tell("Preparing", 0)
            ending = _run(home, request, tell)
            status = ending.model_copy(update={"share": 1, "losses": status.losses})
        except _CancelledError, KeyboardInterrupt:
            status.state, status.message = "cancelled", "Cancelled. Start it again to carry on."
        except Exception as error:
            status.state, status.message = "failed", str(error)
            raise
        finally:
            job.publish(status)
    return status


def _scratch_for(home: Home, *identity: object) -> Path:
    """The same labels, model and request find their checkpoint again. Others start afresh."""
    scratch = home.job / f"run-{hashlib.sha256(repr(identity).encode()).hexdigest()[:12]}"
    for other in set(home.job.glob("run-*")) - {scratch}:
        shutil.rmtree(other)
    return scratch


def _run(home: Home, request: Request, tell: Callable[..., None]) -> JobStatus:
    store, registry, start = LabelStore(home), Registry(home), home.model_in_use()
    extra = {str(folder): find_pairs(folder) for folder in request.data}
    split_approved(store)
    old = LaunchChecker(start)
    with approved_pairs(store) as pairs:
        site = [pair for photo, pair in pairs.items() if photo.side == TRAINING]
        held_out = [pair for photo, pair in pairs.items() if photo.side == HELD_OUT]
        labels = [(photo.sha256, photo.revision) for photo in pairs]
        scratch = _scratch_for(home, request, old.first_look.version, labels, extra)
        gate = Gate(old, site, held_out[:: len(held_out) // MAX_HELD_OUT + 1], scratch)
        if refusal := gate.label_refusal():
            message = f"Nothing was trained, and the model stays. {refusal.cause} {refusal.advice}"
            return JobStatus(state="refused", message=message)
        sources = [source_of("site", site, SITE_WEIGHT * len(site))]
        sources += [source_of(Path(name).name, found, len(found)) for name, found in extra.items()]
        for folder in _candidates(request, sources, start, scratch, tell):
            tell("Testing it against the model in use", 0.9)
            ruling = gate.rule_on(LaunchChecker(folder))
            if not ruling.refusals:
                break
    tell("Saving", 0.99)
    version = registry.add(
        folder,
        parent=start.name,
        material=asdict(Material.of(pairs)),
        gate=gate_record(ruling, {pair.photo: photo.sha256 for photo, pair in pairs.items()}),
    )
    shutil.rmtree(scratch)
    if ruling.refusals:
        return JobStatus(state="refused", message=REFUSED, version=version.name)
    if home.model_in_use() != start:
        raise InputError(
            f"the model in use changed meanwhile, so {version.name} was saved but not put to use"
        )
    registry.use(version.name)
    return JobStatus(state="promoted", message=PROMOTED, version=version.name)


def _candidates(
    request: Request, sources: list[Source], start: Path, scratch: Path, tell: Callable[..., None]
) -> Iterator[Path]:
    from models.training.candidates import Training  # Here, since torch takes seconds to load.
    from models.training.loop import Budget, Progress

    photos = sum(len(source.samples) for source in sources)
    enough = max(USUAL_STEPS, STEPS_A_PHOTO * photos) if request.architecture == OURS else math.inf
    steps = request.steps or enough
    budget = Budget(steps, request.minutes * TRAINING_SHARE, min(steps, FEWEST_STEPS))

    def report(progress: Progress) -> None:
        tell("Training", 0.05 + 0.8 * progress.share_of(budget), progress.losses)

    is_same_kind = read_record(start).get("architecture") == request.architecture
    return Training(scratch, budget, request.seed, report).candidates(
        request.architecture, sources, start=start if is_same_kind else SHIPPED_MODEL
    )
