import io
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import InputError
from core.classes import OBSTACLE, SKY, UNKNOWN, WATER
from data.formats.masks import read_mask
from labeling.edits import Edit
from labeling.exporting import export_zip
from labeling.quick_check.answers import give_answer
from labeling.quick_check.moments import Moments
from labeling.quick_check.spots import Answer
from tests.labeling.quick_check.seen import watch

FIRST, SECOND = np.s_[400:412, 200:212], np.s_[272:284, 600:612]


@pytest.fixture
def moments(home):
    """Two spots of one frame. The second is just under the horizon."""
    watch(home, (200, 400, 12, 2), (600, 272, 12, 1))
    return Moments(home)


def label(intake):
    [photo] = intake.store.photos()
    return intake.store.label(photo.id).mask()


def test_an_answer_vouches_for_its_own_pixels_only(moments, intake):
    give_answer(moments, intake, 1, Answer.SOMETHING)
    assert (label(intake)[FIRST] == OBSTACLE).all()
    assert (label(intake) != UNKNOWN).sum() == 12 * 12
    give_answer(moments, intake, 2, Answer.NOTHING)
    mask = label(intake)
    assert (mask[FIRST] == OBSTACLE).all()
    assert (mask[SECOND] == WATER).all()
    assert (mask[266:272, 600:612] == SKY).all()
    assert (mask != UNKNOWN).sum() == 12 * 12 + 24 * 24
    assert moments.waiting() == []
    assert intake.store.events(1)[0].who == "crew"


def test_an_answer_is_exported_like_any_label(moments, intake):
    give_answer(moments, intake, 1, Answer.NOTHING)
    with zipfile.ZipFile(io.BytesIO(export_zip(intake.store))) as archive:
        manifest, _, mask_name = archive.namelist()
        assert b"quick check" in archive.read(manifest)
        mask = read_mask(archive.read(mask_name))
    assert set(np.unique(mask)) == {WATER, UNKNOWN}
    assert mask[288, 110] == WATER


def test_any_run_of_taps_leaves_just_the_answers_in_force(moments, intake):
    values = {Answer.SOMETHING: OBSTACLE, Answer.NOTHING: WATER}

    @settings(max_examples=25)
    @given(st.sampled_from([1, 2]), st.sampled_from([*Answer, None]))
    def tap(moment_id, answer):
        give_answer(moments, intake, moment_id, None)
        give_answer(moments, intake, moment_id, answer)
        give_answer(moments, intake, moment_id, answer)  # Sent twice, over a poor link.
        expected = [values.get(moment.answer, UNKNOWN) for moment in moments.all()]
        if expected == [UNKNOWN, UNKNOWN]:
            assert intake.store.photos() + intake.store.photos(deleted=True) == []
        else:
            assert [label(intake)[area].max() for area in (FIRST, SECOND)] == expected

    tap()


@pytest.mark.parametrize("answer", [Answer.NOTHING, None])
def test_a_colleague_does_not_overrule_an_answer_unseen(moments, intake, answer):
    give_answer(moments, intake, 1, Answer.SOMETHING)
    with pytest.raises(InputError, match='crew has already answered "something"'):
        give_answer(moments, replace(intake, who="other"), 1, answer)
    assert (label(intake)[FIRST] == OBSTACLE).all()


def test_work_in_the_editor_is_never_replaced(moments, intake):
    give_answer(moments, intake, 1, Answer.SOMETHING)
    intake.store.add_edits(1, [Edit("fill", WATER)], who="other")
    with pytest.raises(InputError, match="edited or deleted"):
        give_answer(moments, intake, 1, None)
    assert (label(intake) != UNKNOWN).all()
    assert (label(intake)[FIRST] == OBSTACLE).all()
