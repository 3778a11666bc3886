"""Which list of classes goes with a label. One from another set would swap its classes."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from core.errors import InputError
from data.formats.annotations.legends import FOR_MASKS, FOR_YOLO, Legend, read_legend
from data.formats.pairs import MASK_FOLDER
from labeling.importing.gathering import File

ANY_MASK_FOLDER = re.compile(
    rf"{MASK_FOLDER.pattern}|.*masks?|labels?|SegmentationClass(PNG)?", re.IGNORECASE
)


def is_legend(file: File) -> bool:
    return file.path.name.lower() in FOR_MASKS + FOR_YOLO


class LegendFinder:
    def __init__(self, files: Iterable[File]) -> None:
        legends = [file for file in files if is_legend(file)]
        self._files = {file.location.with_name(file.path.name.lower()): file for file in legends}
        self._read: dict[File, Legend] = {}

    def for_mask(self, mask: File) -> Legend | None:
        """It lies beside the masks, or beside their folder of masks."""
        folders = mask.location.parents
        above = [each.parent for each in folders[:3] if ANY_MASK_FOLDER.fullmatch(each.name)]
        return self._nearest([folders[0], *above], FOR_MASKS)

    def for_yolo(self, file: File) -> Legend:
        """At most two folders up: `train/labels` and `labels/train` are both usual."""
        return self._nearest(file.location.parents[:3], FOR_YOLO) or Legend()

    def is_any_above(self, file: File) -> bool:
        return any(location.parent in file.location.parents for location in self._files)

    def unused(self) -> list[File]:
        return [file for file in self._files.values() if file not in self._read]

    def _nearest(self, folders: Sequence[Path], names: Sequence[str]) -> Legend | None:
        locations = [folder / name for folder in folders for name in names]
        file = next((self._files[each] for each in locations if each in self._files), None)
        if file is None:
            return None
        if file not in self._read:
            try:
                self._read[file] = read_legend(file.path)
            except InputError as error:
                raise InputError(f"its classes cannot be read: {file.name}: {error}") from error
        return self._read[file]
