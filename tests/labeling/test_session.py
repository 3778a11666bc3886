import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from labeling.edits import Edit
from labeling.selecting import Selector
from labeling.session import Pen, Session
from labeling.store import LabelConflictError
from labeling.viewport import Viewport
from tests.labeling.samples import MASK, edits, photo, points


def test_undo_and_redo_walk_through_every_state(intake):
    intake.add(photo(), name="a.jpg", mask=MASK)

    @given(st.lists(edits, min_size=1, max_size=3))
    def walk(steps):
        session = Session(intake.store, intake.store.label(1), Selector())
        states = [session.mask]
        for edit in steps:
            session.add([edit], who="a")
            states.append(session.mask)
        for by, expected in ((-1, states[-2::-1]), (1, states[1:]), (-1, states[-2::-1])):
            for state in expected:
                session.step(by, who="a")
                assert np.array_equal(session.mask, state)
        assert np.array_equal(intake.store.label(1).mask(), MASK)
        assert session.notice is None

    walk()


@given(st.sampled_from([1, 2, 4, 16]), points, points, st.integers(0, 299), st.integers(0, 199))
def test_a_canvas_pixel_means_the_photo_pixel_that_it_shows(zoom, centre, pan, x, y):
    view = Viewport().zoomed(zoom, centre).panned(pan[0] - 0.5, pan[1] - 0.5)
    places = np.dstack(np.meshgrid((np.arange(640) + 0.5) / 640, (np.arange(480) + 0.5) / 480))
    shown = view.crop(places.astype("f"), (300, 200))[y, x]
    assert view.to_photo(x + 0.5, y + 0.5, (300, 200)) == pytest.approx(shown, abs=0.0011)


def test_a_polygon_near_the_edge_leaves_no_sliver(intake):
    intake.add(photo(), name="a.jpg", mask=MASK)
    session = Session(intake.store, intake.store.label(1), Selector())
    pen = Pen("Polygon", 0, 3, Viewport(), (640, 480))
    session.draw(pen, [[(12, 240), (628, 240), (628, 468), (12, 468)]], who="a")
    assert not session.mask[25:].any()
    assert (session.mask[:16] == 2).all()


def test_two_people_keep_both_strokes_and_get_a_notice(intake):
    intake.add(photo(), name="a.jpg", mask=MASK, approved=True)
    one, two = (Session(intake.store, intake.store.label(1), Selector()) for _ in range(2))
    one.add([Edit("brush", 0, ((0.9, 0.9),), 0.1)], who="first")
    two.add([Edit("brush", 0, ((0.9, 0.1),), 0.1)], who="second")
    assert "first" in two.notice
    assert two.mask[43, 57] == two.mask[5, 57] == 0
    assert two.label.photo.status == "draft"
    with pytest.raises(LabelConflictError):
        one.submit(who="first")
