from hypothesis import given
from hypothesis import strategies as st

from core import Reason
from core.reasons import verdict_of


@given(st.sets(st.sampled_from(Reason)))
def test_safe_is_the_absence_of_every_reason(reasons):
    assert (verdict_of(reasons) == "safe") == (not reasons)
    assert all(reason.meaning.advice for reason in reasons)
