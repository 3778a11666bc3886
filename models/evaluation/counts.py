"""The errors that a crew counts, from scores as a model's record keeps them."""

from collections.abc import Mapping
from typing import Any

COUNTS = {"Things missed": ("miss", "small_miss"), "Needless holds": ("false_hold",)}


def count_of(scores: Mapping[str, Any], kinds: tuple[str, ...]) -> tuple[int, int]:
    """How many cases of those kinds were judged wrongly, and out of how many."""
    rates = [scores[kind] for kind in kinds if kind in scores]
    return sum(rate["count"] for rate in rates), sum(rate["total"] for rate in rates)
