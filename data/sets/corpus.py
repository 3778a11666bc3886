"""The public training data: which folders, how often each is drawn, and what is held out."""

from pathlib import Path

from data.formats.pairs import Pair, find_pairs
from data.sets.batches import Source
from data.sets.splits import is_validation
from data.sets.targets import Sample
from data.simulator.dataset import write_frames

SHARES = {"mastr": 0.33, "coast": 0.40, "water-only": 0.14}
FAT_PX = {"mastr": 1, "coast": 3}
SIMULATED_SHARE = 0.115
SIMULATED_FRAMES = 400
LAND_SHARE = 0.015


def training_sources(root: Path, *, scratch: Path) -> list[Source]:
    sources = []
    for name, share in SHARES.items():
        samples = [
            Sample(
                pair.photo, pair.mask, "full" if name in FAT_PX else "water", FAT_PX.get(name, 0)
            )
            for pair in find_pairs(root / "train" / name)
            if not is_validation(pair.photo)
        ]
        sources.append(Source(name, samples, share))
    # Without dry land to look at, a network takes a lawn for green water.
    land = [p for p in sorted((root / "aerial/scenes").glob("*.jpg")) if "water" not in p.name]
    sources.append(Source("land", [Sample(path, kind="land") for path in land], LAND_SHARE))
    simulated = write_frames(scratch / "simulated", count=SIMULATED_FRAMES)
    return [*sources, source_of("simulator", simulated, SIMULATED_SHARE)]


def source_of(name: str, pairs: list[Pair], share: float) -> Source:
    return Source(name, [Sample(pair.photo, pair.mask) for pair in pairs], share)


def validation_pairs(root: Path) -> list[Pair]:
    folders = [root / "train" / name for name in ("mastr", "coast")]
    return [pair for folder in folders for pair in find_pairs(folder) if is_validation(pair.photo)]
