"""Imports from the page. They run in a thread, so leaving the page does not stop them."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path

from labeling.importing.gathering import scratch_folder
from labeling.importing.questions import Answers, Question
from labeling.importing.running import Import
from labeling.intake import Intake, Receipt

_started: list[BackgroundImport] = []


class BackgroundImport:
    def __init__(self, intake: Intake, save_files: Callable[[Path], None]) -> None:
        """`save_files` writes the uploads into the folder that it is given."""
        self.intake = intake
        self.receipts: list[Receipt] = []
        self._answers: dict[str, str] = {}
        self._import = Import(intake)
        self._cleanup = ExitStack()
        self._start(self._first_run(save_files))
        _started.append(self)

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    @property
    def share_done(self) -> float:
        return self._import.share_done

    @property
    def questions(self) -> list[Question]:
        return [] if self.is_running else list(self._import.questions.values())

    @property
    def labels_waiting(self) -> int:
        return len(self._import.waiting)

    def answer(self, answers: Answers) -> None:
        if self.questions:
            self._answers |= answers
            self._start(self._import.run(self._answers))

    def give_up(self) -> None:
        """The labels that wait are left out. Their photos stay in the queue."""
        if self.questions:
            waiting = self._import.waiting
            self.receipts += [Receipt(each.name, "left out", "not answered") for each in waiting]
            self._import.questions, self._import.waiting = {}, {}
            self._cleanup.close()

    def _first_run(self, save_files: Callable[[Path], None]) -> Iterator[Receipt]:
        scratch = self._cleanup.enter_context(scratch_folder(self.intake.store.folder))
        (uploads := scratch / "uploads").mkdir()
        save_files(uploads)
        yield from self._import.open(sorted(uploads.iterdir()), scratch, uploads)
        yield from self._import.run({})

    def _start(self, work: Iterator[Receipt]) -> None:
        self._thread = threading.Thread(target=self._collect, args=[work], daemon=True)
        self._thread.start()

    def _collect(self, work: Iterator[Receipt]) -> None:
        # A photo that was queued while its label waited is counted once, as labelled.
        queued = {each.name: each for each in self.receipts if each.outcome == "added"}
        try:
            for receipt in work:
                if receipt.outcome == "labelled" and receipt.name in queued:
                    self.receipts.remove(queued.pop(receipt.name))
                self.receipts.append(receipt)
        except Exception as error:  # In a thread, nobody else would tell the user.
            logging.getLogger(__name__).exception("An import stopped")
            self.receipts.append(Receipt("", "error", f"The import stopped: {error}"))
        if not self._import.questions:
            self._cleanup.close()


def imports_into(intake: Intake) -> list[BackgroundImport]:
    """Every tab sees them, so a reload loses neither the progress nor the questions."""
    return [each for each in _started if each.intake.store.folder == intake.store.folder]


def forget_finished() -> None:
    _started[:] = [each for each in _started if each.is_running or each.questions]
