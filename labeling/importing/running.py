"""One import, from its files to the store. What is wrong is named, and the rest goes in."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path, PureWindowsPath

from core.errors import InputError
from core.files.archives import MAX_MEMBER_MB
from labeling.importing.choosing import choose_label, choose_photo
from labeling.importing.fitting import Fit
from labeling.importing.gathering import CUT_SHORT, File, clear_leftovers, gather, scratch_folder
from labeling.importing.pairing import Pairer
from labeling.importing.questions import Answers, Question, UnclearError
from labeling.importing.sorting import Label, Sorted, sort_files
from labeling.intake import Intake, Receipt


@dataclass
class Import:
    """Labels that wait for an answer are kept, and `run` can be called again for them."""

    intake: Intake
    approved: bool = False  # Only labels that came along can be.
    share_done: float = 0.0
    questions: dict[str, Question] = field(default_factory=dict)
    waiting: dict[Label, list[str]] = field(default_factory=dict)  # For these questions' keys.
    _found: Sorted = field(default_factory=Sorted)
    _is_first_run: bool = True

    def open(self, paths: Iterable[Path], scratch: Path, root: Path | None) -> Iterator[Receipt]:
        gathered = list(gather(paths, scratch, root=root))
        yield from (_error(each) for each in gathered if isinstance(each, InputError))
        self._found = sort_files([each for each in gathered if isinstance(each, File)])
        yield from self._found.receipts

    def run(self, answers: Answers) -> Iterator[Receipt]:
        labels = self._found.labels if self._is_first_run else list(self.waiting)
        photos = dict.fromkeys(self._found.photos if self._is_first_run else [])
        self._is_first_run, self.questions, self.waiting = False, {}, {}
        self.share_done = 0.0
        pairer, claims = Pairer(self._found.photos, self._found.labels), defaultdict(list)
        for label in labels:
            with self._attempt([label]) as receipts:
                if _is_empty(label):
                    receipts.append(Receipt(label.name, "left out", "has no labelled regions"))
                elif photo := choose_photo(label, pairer, answers):
                    claims[photo].append(label)
                else:
                    receipts.append(Receipt(label.name, "left out", "is of none of the photos"))
            yield from receipts
        work = claims | {photo: [] for photo in photos if photo not in claims}
        for done, (photo, rivals) in enumerate(work.items(), 1):
            with self._attempt(rivals) as receipts:
                if rivals:
                    receipts += self._add_labelled(photo, rivals, answers)
            yield from receipts
            is_stored = any(receipt.outcome in ("labelled", "duplicate") for receipt in receipts)
            if photo in photos and not is_stored:
                yield from self._add_unlabelled(photo)
            self.share_done = done / len(work)

    @contextmanager
    def _attempt(self, labels: list[Label]) -> Iterator[list[Receipt]]:
        """A fault becomes a receipt. A question makes the labels wait."""
        receipts: list[Receipt] = []
        try:
            yield receipts
        except UnclearError as unclear:
            for question in unclear.questions:
                self.questions.setdefault(question.key, question)
            self.waiting |= {label: [each.key for each in unclear.questions] for label in labels}
        except (InputError, OSError) as error:
            receipts.append(_error(f"{' and '.join(label.name for label in labels)}: {error}"))

    def _add_labelled(self, photo: File, rivals: list[Label], answers: Answers) -> list[Receipt]:
        label, boxes = choose_label(photo, rivals, answers)
        embedded_photo = label.annotation.embedded_photo if photo == label.file else None
        if embedded_photo:
            name = PureWindowsPath(label.annotation.photo_path).name or photo.path.stem
            fit = Fit(label, embedded_photo(), name)
        else:
            fit = Fit(label, photo.path, photo.name, boxes)
        mask, remarks = fit.mask(answers)
        content = fit.photo if isinstance(fit.photo, bytes) else _content(photo)
        receipt = self.intake.add(
            content, name=fit.photo_name, mask=mask, mask_name=label.name, approved=self.approved
        )
        passed_over = [rival for rival in rivals if rival not in (label, boxes)]
        return [
            replace(receipt, message=receipt.message or "; ".join(remarks)),
            *(Receipt(each.name, "left out", "another label was chosen") for each in passed_over),
        ]

    def _add_unlabelled(self, photo: File) -> Iterator[Receipt]:
        try:
            yield self.intake.add(_content(photo), name=photo.name)
        except (InputError, OSError) as error:
            yield _error(error)


def import_paths(
    intake: Intake,
    paths: Iterable[Path],
    *,
    approved: bool = False,
    answers: Answers | None = None,
) -> Iterator[Receipt]:
    """A question that `answers` leaves open becomes an error, which says how to answer it."""
    if clear_leftovers(intake.store.folder):
        yield Receipt("", "note", CUT_SHORT)
    with scratch_folder(intake.store.folder) as scratch:
        job = Import(intake, approved)
        yield from job.open(paths, scratch, None)
        yield from job.run(answers or {})
    for key, question in job.questions.items():
        names = [label.name for label, keys in job.waiting.items() if key in keys]
        yield _error(question.as_refusal(names))


def summary(receipts: Sequence[Receipt]) -> str:
    counts = Counter(receipt.outcome for receipt in receipts)
    left_out = f" Left out: {counts['left out']}." if counts["left out"] else ""
    return (
        f"{counts['added']} added to the labelling queue, "
        f"{counts['labelled']} imported with labels, "
        f"{counts['duplicate']} duplicates skipped, {counts['error']} problems.{left_out}"
    )


def _error(error: Exception | str) -> Receipt:
    return Receipt("", "error", str(error))


def _is_empty(label: Label) -> bool:
    return not label.is_mask and not label.annotation.shapes_and_remarks()[0]


def _content(photo: File) -> bytes:
    if photo.path.stat().st_size > MAX_MEMBER_MB * 1e6:
        raise InputError(f"{photo.name}: larger than the limit of {MAX_MEMBER_MB} MB")
    return photo.path.read_bytes()
