"""The public training data: which folders, how often each is drawn, and what is held out."""

from pathlib import Path

from core.photos import read_photo
from data.augment.props import Props, foam_in, read_cutouts
from data.formats.pairs import Pair, find_pairs
from data.sets.batches import Source
from data.sets.boxes import object_boxes, portrait_boxes
from data.sets.splits import is_validation
from data.sets.targets import Sample
from data.simulator.dataset import write_frames

SHARES = {
    "mastr": 0.21,
    "coast": 0.27,
    "water-only": 0.09,
    "objects": 0.18,
    "ocean": 0.07,
    "simulator": 0.07,
    "land": 0.01,
}
FAT_PX = {"mastr": 1, "coast": 3}
SIMULATED_FRAMES = 300
OBJECTS_FRAME_PX = 1920  # The photos in `train/objects` are crops of frames this long.


def labelled_samples(root: Path) -> dict[str, list[Sample]]:
    """The sets that come with masks, validation photos included."""
    return {
        name: [
            Sample(
                pair.photo, pair.mask, "full" if name in FAT_PX else "water", FAT_PX.get(name, 0)
            )
            for pair in find_pairs(root / "train" / name)
        ]
        for name in ("mastr", "coast", "water-only")
    }


def unmasked_samples(root: Path, masks: Path) -> dict[str, list[Sample]]:
    """The sets that come without masks. Theirs are model-labelled, and written to `masks`."""
    folders = {"objects": ("train/objects", OBJECTS_FRAME_PX), "ocean": ("footage/ocean", None)}
    return {
        name: [
            Sample(photo, masks / f"{photo.stem}m.png", frame_px=frame_px)
            for photo in sorted((root / folder).glob("*.jpg"))
        ]
        for name, (folder, frame_px) in folders.items()
    }


def for_training(samples: list[Sample]) -> list[Sample]:
    """The ocean is one fixed camera, and the only one with whitecaps, so it is kept whole."""
    return [s for s in samples if s.photo.parent.name == "ocean" or not is_validation(s.photo)]


def training_sources(root: Path, *, masks: Path, scratch: Path) -> list[Source]:
    sets = labelled_samples(root) | unmasked_samples(root, masks)
    sources = [Source(name, for_training(samples), SHARES[name]) for name, samples in sets.items()]
    # Without dry land to look at, a network takes a lawn for green water.
    land = [Sample(path, kind="land") for path in _dry_scenes(root)]
    simulated = write_frames(scratch / "simulated", count=min(SIMULATED_FRAMES, len(sets["mastr"])))
    return [
        *sources,
        Source("land", land, SHARES["land"]),
        source_of("simulator", simulated, SHARES["simulator"]),
    ]


def source_of(name: str, pairs: list[Pair], share: float) -> Source:
    return Source(name, [Sample(pair.photo, pair.mask) for pair in pairs], share)


def _dry_scenes(root: Path) -> list[Path]:
    return [p for p in sorted((root / "aerial/scenes").glob("*.jpg")) if "water" not in p.name]


def cutout_files(root: Path, cutouts: Path, *, held_out: bool) -> list[Path]:
    """The outlined things from the training photos, or from the validation photos."""
    boxes = [*portrait_boxes(root), *object_boxes(root)]
    return [cutouts / f"{box.name}.png" for box in boxes if is_validation(box.photo) == held_out]


def training_props(root: Path, cutouts: Path) -> Props:
    ships = sorted((root / "train/cutouts").glob("*.png"))
    ocean = sorted((root / "footage/ocean").glob("*.jpg"))
    return Props(
        cutouts=read_cutouts([*ships, *cutout_files(root, cutouts, held_out=False)]),
        foam=[foam for photo in ocean for foam in foam_in(read_photo(photo))],
        grounds=[read_photo(p) for p in _dry_scenes(root) if p.name.startswith(("field", "grass"))],
    )
