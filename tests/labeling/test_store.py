import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import InputError
from labeling.edits import Edit
from labeling.records import AlreadyStoredError, LabelConflictError
from labeling.store import LabelStore, Status
from tests.labeling.samples import MASK, edits, photo

FACTS = {
    "sha256": "0",
    "name": "a.jpg",
    "file": "0.jpg",
    "width": 64,
    "height": 48,
    "signature": b"",
}


def dab(x, author=""):
    return Edit("brush", 0, ((x, 0.9),), 0.1, author=author)


@pytest.fixture
def store(intake):
    """With one approved photo."""
    intake.add(photo(), name="a.jpg", mask=MASK, approved=True)
    return intake.store


def test_undo_and_redo_walk_through_every_state_and_back_to_approved(store):
    @given(st.lists(edits, min_size=1, max_size=3))
    def walk(steps):
        states = [MASK]
        for edit in steps:
            store.add_edits(1, [edit], who="a")
            states.append(store.label(1).mask())
        back = list(zip(steps[::-1], states[-2::-1], strict=True))
        forth = list(zip(steps, states[1:], strict=True))
        for step, path in ((store.undo, back), (store.redo, forth), (store.undo, back)):
            assert store.label(1).photo.status == ("approved" if path is forth else "draft")
            for edit, state in path:
                step(1, edit.key, who="a")
                assert np.array_equal(store.label(1).mask(), state)

    walk()


def test_an_undo_leaves_the_other_persons_strokes_and_redo(store):
    first, second, third = dab(0.1, "ann"), dab(0.5, "bo"), dab(0.9, "bo")
    store.add_edits(1, [first, second], who="both")
    store.undo(1, first.key, who="ann")
    store.add_edits(1, [third], who="bo")
    assert store.label(1).in_force == (second, third)
    store.redo(1, first.key, who="ann")
    assert store.label(1).in_force == (second, third, first)


def test_an_edit_that_is_sent_twice_is_there_once(store):
    edit = dab(0.5)
    store.add_edits(1, [edit], who="a")
    store.set_status(1, Status.APPROVED, revision=1, who="b")
    store.add_edits(1, [edit], who="a")
    assert (store.label(1).edits, store.label(1).photo.status) == ((edit,), "approved")


def test_submitting_an_unchanged_approved_label_leaves_it_approved(store):
    store.set_status(1, Status.SUBMITTED, revision=None, who="a")
    assert store.label(1).photo.status == "approved"


def test_a_label_that_changed_or_was_deleted_since_it_was_shown_is_not_approved(store):
    store.add_edits(1, [dab(0.5)], who="a")
    with pytest.raises(LabelConflictError):
        store.set_status(1, Status.APPROVED, revision=0, who="b")
    store.set_deleted(1, True, who="a")
    for status in (Status.SUBMITTED, Status.APPROVED):
        with pytest.raises(InputError, match="has been deleted"):
            store.set_status(1, status, revision=1, who="b")


def test_a_damaged_label_does_not_open_as_an_empty_one(store):
    store.add_edits(1, [Edit("fill", 0)], who="a")
    with store.database.open() as db:
        db.execute("UPDATE labels SET edits = '[]'")
    with pytest.raises(InputError, match=r"a\.jpg is damaged"):
        store.label(1)


def test_discarding_leaves_nothing_unless_someone_has_worked_on_it(store):
    store.add_edits(1, [dab(0.5)], who="a")
    with pytest.raises(LabelConflictError):
        store.discard(1, revision=0)
    store.discard(1, revision=1)
    assert store.photos() + store.photos(deleted=True) + store.events(1) == []
    assert not list(store.folder.glob("*/*"))


def test_a_partial_label_says_where_it_came_from(home):
    store = LabelStore(home)
    store.put(FACTS | {"partial": True}, MASK, None, who="a", what="answered")
    assert [found.origin for found in store.photos(partial=True)] == ["quick check"]


def test_imports_that_start_together_on_a_new_home_store_a_photo_once(home):
    together = threading.Barrier(6)

    def add(_):
        together.wait()
        try:
            return LabelStore(home).put(FACTS, MASK, None, who="a", what="added")
        except AlreadyStoredError:
            return 0

    with ThreadPoolExecutor(6) as pool:
        assert sorted(pool.map(add, range(6))) == [0, 0, 0, 0, 0, 1]


def test_a_label_in_the_first_format_opens_whole_and_can_be_undone(home):
    shutil.unpack_archive(Path(__file__).parents[1] / "formats/1.zip", home.root)
    store = LabelStore(home)
    label = store.label(1)
    assert (label.photo.status, label.photo.origin) == ("approved", "corrected")
    assert (len(label.edits), label.mask()[150, 160]) == (2, 0)
    store.undo(1, label.in_force[-1].key, who="a")
    assert store.label(1).mask()[150, 160] != 0
    store.redo(1, label.in_force[-1].key, who="a")
    again = LabelStore(home).label(1)
    assert (again.edits, again.photo.status) == (label.edits, "approved")
