"""Measuring many things in rounds of ever more games, so that most of the games go to those that matter most."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Generic, TypeVar

from sim7c.runner import Budget
from sim7c.studies.common.session import StudySession

K = TypeVar("K", bound=Hashable)


def has_default_budget(session: StudySession) -> bool:
    """Return whether the user gave neither `games` nor `precision`, so that the study may choose its own numbers."""
    return session.options["games"] is None and session.options["precision"] is None


class Rounds(Generic[K]):
    """Keeps track of how many rounds each candidate, such as an edit to the game, has played.

    Args:
        budgets: The games that a candidate has in all after each round.
        play: Plays some candidates until they meet a budget.
    """

    def __init__(self, budgets: Sequence[Budget], play: Callable[[list[K], Budget], None]) -> None:
        self.budgets, self._play, self._played = budgets, play, Counter[K]()

    def reach(self, candidates: Iterable[K], rounds: int) -> None:
        """Play each of these candidates until it has had this many rounds, or until no rounds are left."""
        candidates = list(dict.fromkeys(candidates))
        for played, budget in enumerate(self.budgets[:rounds]):
            if due := [candidate for candidate in candidates if self._played[candidate] == played]:
                self._play(due, budget)
                self._played.update(due)

    def settle(self, leaders: Callable[[], Iterable[K]], rounds: int | None = None) -> None:
        """Play until the candidates that `leaders` returns have all had this many rounds, which by default is all.

        `leaders` is called again after each round, so a candidate that led by chance drops out before it costs much.
        """
        rounds = len(self.budgets[:rounds])
        while due := [candidate for candidate in leaders() if self._played[candidate] < rounds]:
            self.reach(due, 1 + min(self._played[candidate] for candidate in due))
