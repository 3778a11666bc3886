"""One photo for a label and one label for a photo. Where there are several, the user says which."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial

from core.classes import Rgb
from core.errors import InputError
from labeling.importing.fitting import Fit
from labeling.importing.gathering import File
from labeling.importing.pairing import Pairer
from labeling.importing.questions import NONE, Answers, Question, key_for
from labeling.importing.sorting import Label

MOST_PICTURES = 4


def choose_photo(label: Label, pairer: Pairer, answers: Answers) -> File | None:
    """A label that holds its own photo gives its own file. None: the user says that it has none."""
    photos, is_sure = pairer.candidates(label)
    if is_sure:
        return photos[0] if photos else label.file
    if not photos:
        what = "a mask" if label.is_mask else "labels"
        raise InputError(f"{what} with no photo of that name; import them together")
    by_folder = {photo.folder_name: photo for photo in photos}
    if len(by_folder) == len(photos) and not pairer.is_misnamed(label):
        choices, subject = by_folder, label.source
        text = f"Which folder has the photos for {label.source}? Only their names match."
    else:
        choices, subject = {photo.name: photo for photo in photos}, label.name
        text = f"Which photo is {label.name} of?"
        if pairer.is_misnamed(label):
            text += f" It names {label.annotation.photo_path}."
    fits = {choice: (label, photo) for choice, photo in choices.items()}
    key = key_for("photo", subject, sorted(choices))
    question = Question(key, text, (*choices, NONE), partial(_previews, fits))
    return choices.get(question.answer_in(answers))


def choose_label(photo: File, rivals: list[Label], answers: Answers) -> tuple[Label, Label | None]:
    """The label, and any Pascal VOC boxes that go with it."""
    if len(rivals) == 1:
        return rivals[0], None
    first, second = sorted(rivals, key=lambda label: not label.is_mask)[:2]
    is_voc = first.is_mask and second.file.location.parent.name.lower() == "annotations"
    if len(rivals) == 2 and is_voc and second.file.path.suffix.lower() == ".xml":
        return first, second
    # One answer should settle a whole set, so the labels get the most general names that differ.
    namings: list[Callable[[Label], str]] = [
        lambda label: label.source,
        lambda label: label.annotation.author or label.source,
        lambda label: label.name,
        lambda label: f"{label.name}, number {rivals.index(label) + 1}",
    ]
    listed_as = {each.annotation.photo_path for each in rivals if each.annotation.is_one_of_many}
    if len(listed_as) > 1 and len({label.source for label in rivals}) == 1:
        del namings[:2]  # They were drawn on different photos of one name.
    named = ({naming(label): label for label in rivals} for naming in namings)
    choices = next(each for each in named if len(each) == len(rivals))
    fits = {choice: (label, photo) for choice, label in choices.items()}
    text = f"{photo.name} has {len(rivals)} labels. Which should be used?"
    key = key_for("label", first.source, sorted(choices))
    question = Question(key, text, tuple(choices), partial(_previews, fits))
    return choices[question.answer_in(answers)], None


def _previews(fits: Mapping[str, tuple[Label, File]]) -> dict[str, Rgb]:
    pictures = {}
    for choice, (label, photo) in list(fits.items())[:MOST_PICTURES]:
        with suppress(InputError):  # It does not fit that photo, and is refused if it is chosen.
            pictures[choice] = Fit(label, photo.path, photo.name).preview()
    return pictures
