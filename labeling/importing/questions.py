"""What an import asks, where it would otherwise have to guess."""

import shlex
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from core.classes import Rgb

Answers = Mapping[str, str]
NONE = "none"


@dataclass(frozen=True)
class Question:
    key: str  # The same on every run, and for all labels that one answer settles.
    text: str
    choices: tuple[str, ...]
    pictures: Callable[[], dict[str, Rgb]]  # By caption. Drawn only when a page shows them.

    def answer_in(self, answers: Answers) -> str:
        if (answer := answers.get(self.key)) not in self.choices:
            raise UnclearError([self])
        return answer

    def as_refusal(self, label_names: Sequence[str]) -> str:
        """For the command line."""
        option, choices = shlex.quote(f"{self.key}=CHOICE"), ", ".join(map(repr, self.choices))
        names = ", ".join(dict.fromkeys(label_names))
        return (
            f"{self.text} Run this again with --answer {option}, where CHOICE is one of "
            f"{choices}. Until then, these labels are left out: {names}"
        )


class UnclearError(Exception):
    def __init__(self, questions: list[Question]) -> None:
        self.questions = questions


def key_for(topic: str, *subjects: object) -> str:
    """Short enough to type."""
    return f"{topic}-{zlib.crc32(repr(subjects).encode()):08x}"
