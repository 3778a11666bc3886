"""Which files are photos, which are labels, and which are neither."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import filterfalse
from pathlib import Path

from core.errors import InputError
from core.photos import PHOTO_SUFFIXES
from data.formats.annotations.codes import looks_like_a_mask
from data.formats.annotations.documents import is_document, read_document
from data.formats.annotations.legends import Legend
from data.formats.annotations.mask_files import are_ours, read_mask_file
from data.formats.annotations.shapes import Annotation
from data.formats.annotations.yolo import is_yolo, read_yolo
from data.formats.pairs import IMU_FOLDER, name_key
from labeling.importing.gathering import File
from labeling.importing.legends import ANY_MASK_FOLDER, LegendFinder, is_legend
from labeling.intake import Receipt

MASK_ENDING = re.compile(r"(m|[-_. ](mask|labels?|annotation|gt|seg))$")
# What exports carry beside their labels: lists, masks of single objects, and illustrations.
_EXTRAS_FOLDER = re.compile(
    rf"{IMU_FOLDER.pattern}|ImageSets|SegmentationObject.*|SegmentationClassNpy|.*Visualization"
    r"|panoptic_masks",
    re.IGNORECASE,
)
_BRUSH_PNG = re.compile(r"task-\d+-annotation-\d+-by-.*\.png")
_NOTES = ("notes.json", "image_annotations.json", "panoptic_annotations.json", "label_viz.png")


@dataclass(frozen=True, eq=False)
class Label:
    file: File
    annotation: Annotation
    is_mask: bool = False

    @property
    def source(self) -> str:
        """The export that it is part of. One answer goes for all of its labels."""
        if self.annotation.is_one_of_many:
            return self.file.name
        files, folder = f"the {self.file.path.suffix[1:].upper()} files", self.file.folder_name
        return files if folder == "." else f"{files} in {folder}"

    @property
    def name(self) -> str:
        is_one_of_many, photo_path = self.annotation.is_one_of_many, self.annotation.photo_path
        return f"{self.file.name} ({photo_path})" if is_one_of_many else self.file.name


@dataclass
class Sorted:
    photos: list[File] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    receipts: list[Receipt] = field(default_factory=list)  # For what is neither.

    def leave_out(self, name: str, why: str) -> None:
        self.receipts.append(Receipt(name, "left out", why))

    @contextmanager
    def naming_errors(self, file: File) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.receipts.append(Receipt("", "error", f"{file.name}: {error}"))
        except OSError as error:
            self.receipts.append(Receipt("", "error", f"{file.name}: {error.strerror}"))


def sort_files(files: list[File]) -> Sorted:
    found, finder = Sorted(), LegendFinder(files)
    namesakes = Counter(_stem(file) for file in files if _is_a_picture(file))
    masks, extras = defaultdict(list), Counter[str]()
    for file in filterfalse(is_legend, files):
        with found.naming_errors(file):
            name, suffix = file.path.name.lower(), file.path.suffix.lower()
            if _is_in(file, _EXTRAS_FOLDER):
                extras[file.folder_name] += 1
            elif name in _NOTES:
                found.leave_out(file.name, "not needed")
            elif _BRUSH_PNG.fullmatch(name):
                raise InputError("Label Studio's PNGs do not name their photos; export as JSON")
            elif is_document(file.path):
                found.labels += [Label(file, each) for each in read_document(file.path)]
            elif suffix == ".txt" and is_yolo(file.path):
                found.labels.append(Label(file, read_yolo(file.path, finder.for_yolo(file))))
            elif _is_a_picture(file) and _is_a_mask(file, has_namesake=namesakes[_stem(file)] > 1):
                masks[file.location.parent].append(file)
            elif _is_a_picture(file) or (file.is_given and suffix not in (".txt", ".csv")):
                found.photos.append(file)
            else:
                found.leave_out(file.name, "not a photo, and not a label that can be read")
    photo_names = {name_key(photo.path) for photo in found.photos}
    for same_folder in masks.values():
        _add_masks(found, same_folder, finder, photo_names)
    for folder, count in extras.items():
        found.leave_out(folder, f"its files ({count}) are not needed")
    for file in finder.unused():
        found.leave_out(file.name, "no label here takes its classes from it")
    return found


def _stem(file: File) -> Path:
    return file.location.parent / name_key(file.path)


def _is_a_picture(file: File) -> bool:
    return file.path.suffix.lower() in PHOTO_SUFFIXES


def _is_in(file: File, folder: re.Pattern[str]) -> bool:
    return any(folder.fullmatch(parent.name) for parent in file.location.parents[:2])


def _is_a_mask(file: File, *, has_namesake: bool) -> bool:
    is_named_as_one = bool(MASK_ENDING.search(name_key(file.path))) or _is_in(file, ANY_MASK_FOLDER)
    is_named_as_one |= has_namesake and file.path.suffix.lower() == ".png"
    return looks_like_a_mask(file.path, is_named_as_one=is_named_as_one)


def _add_masks(
    found: Sorted, masks: list[File], finder: LegendFinder, photo_names: set[str]
) -> None:
    """The masks of one folder. MaSTr1325's way of naming vouches for its values."""
    own_names = {mask: name_key(mask.path) for mask in masks}
    in_doubt = {m for m, name in own_names.items() if name in photo_names or name[-1:] != "m"}
    is_voc = masks[0].location.parent.name.lower() == "segmentationclass"
    is_foreign = is_voc or finder.is_any_above(masks[0]) or not are_ours([m.path for m in in_doubt])
    for mask in masks:
        with found.naming_errors(mask):
            legend = finder.for_mask(mask)
            if legend is None and is_foreign and mask in in_doubt:
                legend = Legend()  # Its classes will be asked for.
            found.labels.append(Label(mask, read_mask_file(mask.path, legend), is_mask=True))
