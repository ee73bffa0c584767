"""The highest possible chance to win a small scenario, found by value iteration.

A state of the game is a deck together with a "stage", which is everything else (see stages.py). After n iterations,
each state's value is the best chance to win within n actions. The iterations stop when no value changes, or at
`rules.action_cap`, so play that loops by recovering cards is valued exactly too.
"""

from typing import NamedTuple

import numpy as np

from sim7c import limits
from sim7c.content import setup
from sim7c.content.language.effects import Condition
from sim7c.content.scenario import Scenario
from sim7c.odds.solver.decks import FULL, Decks, DeckValues, count_draws, sorts_of
from sim7c.odds.solver.stages import ActionOption, Continuation, Stages

_TOLERANCE = 1e-13
_USUAL_ROUNDS = 100
# The fixed overhead of one matrix product, as an equivalent number of multiplications. It is used to estimate the
# solver's work.
_CALL_COST = 5000


class FirstChoice(NamedTuple):
    """One choice of a game's first action and of how many cards to draw, with its win chance under optimal play."""

    action: str
    involved: int
    draw: int
    win_rate: float


class Problem:
    """A scenario at one player count and mode, prepared for the exact solver.

    Creating it raises InputError if the scenario uses rules that the solver does not support, or is too large.
    """

    def __init__(self, scenario: Scenario, players: int, mode: str) -> None:
        settings = setup.combined_mode(scenario.content, mode)
        self._rules = scenario.content.rules
        self._cards = setup.deck_faces(scenario.content, players, settings, len(scenario.curses))
        self._stages = stages = Stages(scenario, players, settings, self._cards.total())
        sorts = sorts_of(self._cards, stages.most_successes)
        if (draws := count_draws(sorts)) > limits.SOLVER_DRAWS:
            raise stages.too_large(
                f"{sorts.total()} cards of {len(sorts)} sorts can be drawn in {draws:,} ways, and the limit is "
                f"{limits.SOLVER_DRAWS:,} (use fewer cards, or fewer different faces)"
            )
        stages.explore()
        option_cost = draws // (sorts.total() + 1) + _CALL_COST * (stages.most_successes + 1)
        self._costs = [option_cost * len(options) for options in stages.options]
        if sum(self._costs) * _USUAL_ROUNDS > limits.SOLVER_WORK:
            raise stages.too_large(
                f"{len(self._costs):,} stages are too many for {draws:,} ways to draw at each: "
                f"they need more than the limit of {limits.SOLVER_WORK:,} multiplications"
            )

    def solve(self) -> tuple[float, list[FirstChoice]]:
        """Return the win rate under optimal play, and the win rate after each possible first choice.

        The list of first choices is empty if the set-up changes the deck.
        """
        stages = self._stages
        decks = Decks(self._cards, most_successes=stages.most_successes, single=self._rules.halves == "single")
        leads_to = [
            _stages_in(*{outcome for option in options for outcome in (*option.continuations, option.cursed)})
            for options in stages.options
        ]
        values = earlier = [np.zeros(decks.count)] * len(leads_to)
        due, work = list(range(len(values))), 0
        for _ in range(self._rules.action_cap):
            work += sum(self._costs[stage] for stage in due)
            if work > limits.SOLVER_WORK:
                raise stages.too_large("its games can go on for so long that the chances do not settle")
            earlier, values = values, list(values)
            evaluator = _Evaluator(decks, earlier)
            for stage in due:
                values[stage] = evaluator.of_best(stages.options[stage])
            changed = {stage for stage in due if (values[stage] - earlier[stage]).max() > _TOLERANCE}
            due = [stage for stage, targets in enumerate(leads_to) if targets & changed]
            if not due:
                earlier = values
                break
        first = stages.options[stages.opening.amount] if stages.opening.verb == "stage" else []
        evaluator = _Evaluator(decks, earlier)
        openings = [
            FirstChoice(
                str(option.action.keys[-1]),
                option.involved,
                option.draw,
                min(1.0, float(evaluator.of_option(option)[FULL])),
            )
            for option in first
            if all(evaluator.holds(condition)[FULL] for condition in option.deck_conditions)
        ]
        return min(1.0, float(_Evaluator(decks, values).of_continuation(stages.opening)[FULL])), openings


def _stages_in(*continuations: Continuation | None) -> set[int]:
    found = set()
    for continuation in filter(None, continuations):
        found |= (
            {continuation.amount}
            if continuation.verb == "stage"
            else _stages_in(continuation.then, continuation.otherwise)
        )
    return found


class _Evaluator:
    """Computes the chance to win for every possible deck, given those chances for the game states that follow."""

    def __init__(self, decks: Decks, values: list[DeckValues]) -> None:
        self._decks, self._values = decks, values
        self._known: dict[Continuation | None, DeckValues] = {}

    def of_best(self, options: list[ActionOption]) -> DeckValues:
        best = np.zeros(self._decks.count)
        for option in options:
            np.maximum(best, self.of_option(option), out=best)
        return best

    def of_option(self, option: ActionOption) -> DeckValues:
        chances: DeckValues = self._decks.deaths(option.draw) * self.of_continuation(option.cursed)[FULL]
        for shown, moves in self._decks.outcomes(option.draw).items():
            chances += moves @ self.of_continuation(option.continuations[shown])
        for condition in option.deck_conditions:
            chances *= self.holds(condition)
        return chances

    def holds(self, condition: Condition) -> DeckValues:
        sizes = self._decks.sizes
        holding: DeckValues = ((condition.low <= sizes) & (sizes <= condition.high)) != condition.negated
        return holding

    def of_continuation(self, continuation: Continuation | None) -> DeckValues:
        assert continuation
        if continuation.verb == "stage":
            return self._values[continuation.amount]
        if (chances := self._known.get(continuation)) is None:
            chances = self._known[continuation] = self._evaluate(continuation)
        return chances

    def _evaluate(self, continuation: Continuation) -> DeckValues:
        decks = self._decks
        if continuation.condition:
            return np.where(
                self.holds(continuation.condition),
                self.of_continuation(continuation.then),
                self.of_continuation(continuation.otherwise),
            )
        if continuation.verb == "recover":
            return decks.recovering(continuation.amount, self.of_continuation(continuation.then))
        if continuation.verb == "discard":
            revived: DeckValues = decks.deaths(continuation.amount) * self.of_continuation(continuation.otherwise)[FULL]
            return revived + decks.discarding(continuation.amount, self.of_continuation(continuation.then))
        return np.full(decks.count, float(continuation.verb == "won"))
