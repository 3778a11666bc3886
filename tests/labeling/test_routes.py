import numpy as np
import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient
from hypothesis import given
from hypothesis import strategies as st

from labeling.routes import PREFIX, routes
from labeling.store import Status
from tests.labeling.samples import MASK, photo

ANN = {"tab": "one", "who": "Ann"}


@pytest.fixture
def ask(intake):
    for number in range(2):
        intake.add(photo(number), name=f"{number}.jpg", mask=MASK)
        intake.store.set_status(number + 1, Status.DRAFT, revision=None, who="crew")
    api = FastAPI()
    api.include_router(routes(lambda who: intake))
    client = TestClient(api)
    return lambda route, **body: client.post(f"{PREFIX}/{route}", json=ANN | body).json()


def change(label, do, key="key", **edit):
    dab = {"tool": "brush", "value": 0, "points": [[0.5, 0.5]], "width": 0.1, "author": "one"}
    return {"sha256": label["sha256"], "who": "Ann", "do": do, "key": key, "edit": dab | edit}


def test_the_mask_reaches_the_browser_whole(ask):
    label = ask("open", photo=1)["label"]
    lengths = np.diff([*label["run_starts"], MASK.size])
    assert np.array_equal(np.repeat(label["run_values"], lengths), MASK.ravel())


def test_a_batch_that_is_sent_twice_counts_once_and_only_for_its_own_photo(ask, intake):
    first = ask("open")["label"]
    second = ask("open", finished=[first["id"]])["label"]
    batch = [
        *(change(first, "draw", key) for key in "abc"),
        change(first, "undo", "c"),
        change(first, "submit"),
    ]
    for _ in range(2):
        assert ask("sync", changes=batch, shown=second)["refusals"] == []
    label = intake.store.label(first["id"])
    assert ([edit.key for edit in label.in_force], label.photo.status) == (["a", "b"], "submitted")
    assert not intake.store.label(second["id"]).edits
    news = ask("sync", shown=first, known=["a", "c"])["label"]
    assert [edit["key"] for edit in news["edits"]] == ["b"]


@pytest.mark.parametrize(
    "wrong",
    [
        {"points": []},
        {"points": [[0.5, 1e9]]},
        {"value": 3},
        {"width": 50},
        {"tool": "horizon", "points": [[0, 0], [0.5, 0], [1, 0]]},
        {"tool": "select", "points": [[0.5, 0.5]] * 3},
    ],
)
def test_a_bad_edit_is_refused_and_those_behind_it_are_saved(ask, intake, wrong):
    label = ask("open", photo=1)["label"]
    changes = [change(label, "draw", "bad", **wrong), change(label, "draw", "good")]
    assert len(ask("sync", changes=changes)["refusals"]) == 1
    assert [edit.key for edit in intake.store.label(1).edits] == ["good"]


def test_whatever_edit_is_taken_can_be_painted(ask, intake):
    label, place = ask("open", photo=1)["label"], st.floats(-1, 2)

    @given(
        st.sampled_from(["brush", "polygon", "horizon", "select", "fill"]),
        st.lists(st.tuples(place, place), max_size=3),
        st.floats(0, 1),
        st.uuids(),
    )
    def draw(tool, points, width, key):
        drawn = change(label, "draw", str(key), tool=tool, points=points, width=width)
        assert "refusals" in ask("sync", changes=[drawn])

    draw()
    assert set(np.unique(intake.store.label(1).mask())) <= {0, 1, 2, 4}


def test_a_damaged_label_is_named_and_can_be_skipped(ask, intake):
    with intake.store.database.open() as db:
        db.execute("UPDATE labels SET checksum = '' WHERE photo = 1")
    assert "0.jpg is damaged" in ask("open", skipped=[2])["broken"]["cause"]
    assert ask("open", skipped=[1])["label"]["id"] == 2
