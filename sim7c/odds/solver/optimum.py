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
from sim7c.odds.solver.stages import Option, Sequel, Stages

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
        """The best win rate; and each first choice, unless the set-up has already changed the deck."""
        stages = self._stages
        decks = Decks(self._cards, most_successes=stages.most_successes, single=self._rules.halves == "single")
        leads_to = [
            _stages_in(*{one for option in options for one in (*option.sequels, option.cursed)})
            for options in stages.options
        ]
        values = earlier = [np.zeros(decks.count)] * len(leads_to)
        due, work = list(range(len(values))), 0
        for _ in range(self._rules.action_cap):
            work += sum(self._costs[stage] for stage in due)
            if work > limits.SOLVER_WORK:
                raise stages.too_large("its games can go on for so long that the chances do not settle")
            earlier, values = values, list(values)
            outlook = _Outlook(decks, earlier)
            for stage in due:
                values[stage] = outlook.of_best(stages.options[stage])
            moved = {stage for stage in due if (values[stage] - earlier[stage]).max() > _SETTLED}
            due = [stage for stage, targets in enumerate(leads_to) if targets & moved]
            if not due:
                earlier = values
                break
        first = stages.options[stages.opening.amount] if stages.opening.verb == "stage" else []
        outlook = _Outlook(decks, earlier)
        openings = [
            Opening(str(one.action.keys[-1]), one.involved, one.draw, min(1.0, float(outlook.of_option(one)[FULL])))
            for one in first
            if all(outlook.holds(condition)[FULL] for condition in one.deck_conditions)
        ]
        return min(1.0, float(_Outlook(decks, values).of_sequel(stages.opening)[FULL])), openings


def _stages_in(*sequels: Sequel | None) -> set[int]:
    found = set()
    for sequel in filter(None, sequels):
        found |= {sequel.amount} if sequel.verb == "stage" else _stages_in(sequel.then, sequel.otherwise)
    return found


class _Outlook:
    """The chance to win with each deck, given the values of the stages that follow."""

    def __init__(self, decks: Decks, values: list[Values]) -> None:
        self._decks, self._values = decks, values
        self._known: dict[Sequel | None, Values] = {}

    def of_best(self, options: list[Option]) -> Values:
        best = np.zeros(self._decks.count)
        for option in options:
            np.maximum(best, self.of_option(option), out=best)
        return best

    def of_option(self, option: Option) -> Values:
        chances: Values = self._decks.deaths(option.draw) * self.of_sequel(option.cursed)[FULL]
        for shown, moves in self._decks.outcomes(option.draw).items():
            chances += moves @ self.of_sequel(option.sequels[shown])
        for condition in option.deck_conditions:
            chances *= self.holds(condition)
        return chances

    def holds(self, condition: Condition) -> Values:
        sizes = self._decks.sizes
        holding: Values = ((condition.low <= sizes) & (sizes <= condition.high)) != condition.negated
        return holding

    def of_sequel(self, sequel: Sequel | None) -> Values:
        assert sequel
        if sequel.verb == "stage":
            return self._values[sequel.amount]
        if (chances := self._known.get(sequel)) is None:
            chances = self._known[sequel] = self._weighed(sequel)
        return chances

    def _weighed(self, sequel: Sequel) -> Values:
        decks = self._decks
        if sequel.condition:
            return np.where(self.holds(sequel.condition), self.of_sequel(sequel.then), self.of_sequel(sequel.otherwise))
        if sequel.verb == "recover":
            return decks.recovering(sequel.amount, self.of_sequel(sequel.then))
        if sequel.verb == "discard":
            revived: Values = decks.deaths(sequel.amount) * self.of_sequel(sequel.otherwise)[FULL]
            return revived + decks.discarding(sequel.amount, self.of_sequel(sequel.then))
        return np.full(decks.count, float(sequel.verb == "won"))
