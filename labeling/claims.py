"""Who has which photo open, so that two people are not handed the same one."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from core.clock import now_s

LAPSES_AFTER_S = 30  # An open editor renews its claim every few seconds.


@dataclass(frozen=True)
class _Claim:
    tab: str
    sha256: str
    who: str
    renewed_s: float


class Claims:
    def __init__(self, clock: Callable[[], float] = now_s) -> None:
        self._clock = clock
        self._claims: list[_Claim] = []  # In the order in which they were made.
        self._lock = threading.Lock()

    def take_first_free(self, photos: Sequence[str], *, tab: str, who: str) -> str | None:
        """Photos are named by their SHA-256."""
        with self._lock:
            taken = {claim.sha256 for claim in self._of_others(tab)}
            sha256 = next((each for each in photos if each not in taken), None)
            if sha256:
                self._claims.append(_Claim(tab, sha256, who, self._clock()))
            return sha256

    def keep(self, sha256: str, *, tab: str, who: str) -> list[str]:
        """Renews this claim and ends the tab's earlier ones. Names the others on the photo."""
        with self._lock:
            own = [claim for claim in self._claims if claim.tab == tab]
            places = [place for place, claim in enumerate(own) if claim.sha256 == sha256]
            # A tab may have claimed its next photo while this renewal was on its way.
            later = own[places[-1] + 1 :] if places else []
            others = self._of_others(tab)
            self._claims = [*others, _Claim(tab, sha256, who, self._clock()), *later]
            return sorted({claim.who for claim in others if claim.sha256 == sha256})

    def give_up(self, *, tab: str) -> None:
        with self._lock:
            self._claims = self._of_others(tab)

    def _of_others(self, tab: str) -> list[_Claim]:
        oldest_s = self._clock() - LAPSES_AFTER_S
        return [claim for claim in self._claims if claim.tab != tab and claim.renewed_s > oldest_s]
