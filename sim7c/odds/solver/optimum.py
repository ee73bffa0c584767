"""The best chance to win from every stage with every deck, by value iteration.

After n rounds the values are the best chances to win within n actions. The rounds stop when no value moves, or at
`rules.action_cap`, so loops of recovery are weighed exactly too.
"""

from typing import NamedTuple

import numpy as np

from sim7c import limits
from sim7c.content import setup
from sim7c.content.language.effects import Condition
from sim7c.content.scenario import Scenario
from sim7c.odds.solver.decks import FULL, Decks, Values, count_draws, sorts_of
from sim7c.odds.solver.stages import Continuation, Option, Stages

_SETTLED = 1e-13
_USUAL_ROUNDS = 100
_CALL_COST = 5000  # what one product costs before any arithmetic, in multiplications


class Opening(NamedTuple):
    """A first action from the full deck, with the chance to win if the best play follows."""

    action: str
    involved: int
    draw: int
    win_rate: float


class Problem:
    """One scenario, player count and mode. Raises InputError at once if it is not of the kind, or too large."""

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

    def solve(self) -> tuple[float, list[Opening]]:
        """Return the best win rate, and the value of each first choice unless the set-up changes the deck."""
        stages = self._stages
        decks = Decks(self._cards, most_successes=stages.most_successes, single=self._rules.halves == "single")
        leads_to = [
            _stages_in(*{one for option in options for one in (*option.continuations, option.cursed)})
            for options in stages.options
        ]
        values = earlier = [np.zeros(decks.count)] * len(leads_to)
        due, work = list(range(len(values))), 0
        for _ in range(self._rules.action_cap):
            work += sum(self._costs[stage] for stage in due)
            if work > limits.SOLVER_WORK:
                raise stages.too_large("its games can go on for so long that the chances do not settle")
            earlier, values = values, list(values)
            outlook = _Evaluator(decks, earlier)
            for stage in due:
                values[stage] = outlook.of_best(stages.options[stage])
            moved = {stage for stage in due if (values[stage] - earlier[stage]).max() > _SETTLED}
            due = [stage for stage, targets in enumerate(leads_to) if targets & moved]
            if not due:
                earlier = values
                break
        first = stages.options[stages.opening.amount] if stages.opening.verb == "stage" else []
        outlook = _Evaluator(decks, earlier)
        openings = [
            Opening(str(one.action.keys[-1]), one.involved, one.draw, min(1.0, float(outlook.of_option(one)[FULL])))
            for one in first
            if all(outlook.holds(condition)[FULL] for condition in one.deck_conditions)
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
    """Evaluates the chance to win with each deck, given the values of the stages that follow."""

    def __init__(self, decks: Decks, values: list[Values]) -> None:
        self._decks, self._values = decks, values
        self._known: dict[Continuation | None, Values] = {}

    def of_best(self, options: list[Option]) -> Values:
        best = np.zeros(self._decks.count)
        for option in options:
            np.maximum(best, self.of_option(option), out=best)
        return best

    def of_option(self, option: Option) -> Values:
        chances: Values = self._decks.deaths(option.draw) * self.of_continuation(option.cursed)[FULL]
        for shown, moves in self._decks.outcomes(option.draw).items():
            chances += moves @ self.of_continuation(option.continuations[shown])
        for condition in option.deck_conditions:
            chances *= self.holds(condition)
        return chances

    def holds(self, condition: Condition) -> Values:
        sizes = self._decks.sizes
        holding: Values = ((condition.low <= sizes) & (sizes <= condition.high)) != condition.negated
        return holding

    def of_continuation(self, continuation: Continuation | None) -> Values:
        assert continuation
        if continuation.verb == "stage":
            return self._values[continuation.amount]
        if (chances := self._known.get(continuation)) is None:
            chances = self._known[continuation] = self._weighed(continuation)
        return chances

    def _weighed(self, continuation: Continuation) -> Values:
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
            revived: Values = decks.deaths(continuation.amount) * self.of_continuation(continuation.otherwise)[FULL]
            return revived + decks.discarding(continuation.amount, self.of_continuation(continuation.then))
        return np.full(decks.count, float(continuation.verb == "won"))
