from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from core import Reason
from core.reasons import verdict_of


@given(st.sets(st.sampled_from(Reason)))
def test_safe_is_the_absence_of_every_reason(reasons):
    assert (verdict_of(reasons) == "safe") == (not reasons)
    assert all(reason.meaning.advice for reason in reasons)


def test_only_something_in_the_way_is_unsafe():
    unsafe = {reason for reason in Reason if verdict_of([reason]) == "unsafe"}
    assert unsafe == {"obstacle", "approaching", "overhead"}


def test_the_manual_explains_every_reason():
    manual = (Path(__file__).parents[2] / "docs/operating.md").read_text()
    assert [reason for reason in Reason if f"`{reason}`" not in manual] == []
