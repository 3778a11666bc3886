"""A model beside the one before it, on the site's own photos."""

from collections.abc import Iterator
from dataclasses import dataclass

from core.checker import LaunchChecker
from core.classes import Rgb
from core.drawing import draw_overlay
from core.photos import encode_jpeg
from core.rules import WHOLE_FRAME
from core.site.home import Home
from data.formats.cases import Case
from data.sets.splits import HELD_OUT
from labeling.store import LabelStore, Photo
from models.evaluation.report import Example, Report
from models.evaluation.scoring import check_case
from models.registry import Registry

WHOLE_PHOTOS = 2


@dataclass(frozen=True)
class Comparison:
    words: str
    before_jpeg: bytes
    after_jpeg: bytes


def compare_on_site(home: Home, name: str) -> list[Comparison]:
    """Nothing if the earlier model is not on this computer."""
    versions = {version.name: version for version in Registry(home).versions()}
    new, store = versions[name], LabelStore(home)
    old = versions.get(new.record.get("parent", ""))
    if old is None or not (chosen := list(_choose(store, Report.of(new.gate).examples))):
        return []
    checkers = [LaunchChecker(version.folder) for version in (old, new)]
    comparisons = []
    for words, photo, case in chosen:
        rgb = store.working_copy(photo)
        comparisons.append(Comparison(words, *(_draw(each, rgb, case) for each in checkers)))
    return comparisons


def _choose(store: LabelStore, examples: list[Example]) -> Iterator[tuple[str, Photo, Case]]:
    """Where the gate saw a change. Without any, a few whole photos."""
    found = [(each, photo) for each in examples for photo in store.photos(sha256=each.photo)]
    for example, photo in found:
        yield example.words, photo, example.case(store.working_path(photo.sha256))
    if not found:
        for photo in (store.photos(side=HELD_OUT) or store.photos())[:WHOLE_PHOTOS]:
            yield photo.name, photo, Case(store.working_path(photo.sha256), WHOLE_FRAME, False)


def _draw(checker: LaunchChecker, rgb: Rgb, case: Case) -> bytes:
    return encode_jpeg(draw_overlay(check_case(checker, rgb, case, 0), banner=True))
