"""Guessing how each adjustable value of a scenario affects the chance to win, before any edit of it is played.

The guesses for an action's cost and required successes are the same estimates that `explain` reports. Those estimates
need both wins and losses. They are made once, as soon as the best set of edits so far has enough of each. Usually the
unedited game already does. Until then, the guesses depend only on how often each action is taken. That is always so for
an action's other values.
"""

from collections import defaultdict
from itertools import product

from sim7c.content.paths import Keys, dotted
from sim7c.studies.common import is_extreme
from sim7c.studies.difficulty.costs import estimate_costs
from sim7c.studies.tune.race import FIRST_GAMES, Race

# The guessed effect on the win rate of raising an action's cost is at least this share of the effect of drawing one
# more card at every attempt. A cost that is 1 higher does nothing if the party already draws more than it must, but a
# much higher cost does.
_LEAST_SHARE = 0.25
# The guessed change in the log-odds of a win from adding 1 to a value that belongs to no action, such as a rule.
_UNKNOWN_EFFECT = 0.3
# Adding 1 to an action's `need` or `failure` is guessed to cost the party this many cards each time it takes the
# action. For any other value of an action, the guess is 1 card.
_CARDS_PER_STEP = {"need": 1.2, "failure": 0.3}


class Guesses:
    """Rough predictions of how each adjustable value changes the win rate, used to pick the edits to try."""

    def __init__(self, race: Race) -> None:
        self._race = race
        # By an action's path and "cost" or "need": the estimated fall in the log-odds of a win if that were 1 higher.
        self._estimates = defaultdict[tuple[str, object], float](float)

    def effects(self) -> list[float]:
        """Return a guess for each adjustable value: the fall in the log-odds of a win if that value were 1 higher."""
        if not self._estimates:
            self._estimate()
        one_card = self._effects_of_one_card()

        def effect(keys: Keys, hardening: int) -> float:
            depth = 3 if keys[0] in ("areas", "modes") else 4
            if (action := dotted(keys[:depth])) not in one_card:
                return hardening * _UNKNOWN_EFFECT
            counted = hardening * one_card[action] * _CARDS_PER_STEP.get(str(keys[depth]), 1)
            return max(self._estimates.get((action, keys[depth])) or counted, _LEAST_SHARE * counted, key=abs)

        return [
            round(sum(effect(value.keys, value.hardening) for value in knob.values), 6) for knob in self._race.knobs
        ]

    def _estimate(self) -> None:
        """Estimate what each action's cost and need do to the win rate, from games played with the best edits so far.

        A player count, mode and agent that wins or loses nearly every game shows no such effect, and is left out.
        """
        edition = self._race.edition(self._race.leader())
        rates = {figure.cell: edition.tally(figure.cell).win_rate.value for figure in self._race.figures}
        rates = {cell: rate for cell, rate in rates.items() if not is_extreme(rate)}
        for cell, rate in rates.items():
            for row in estimate_costs(edition.scale.runner, edition.variant(cell), FIRST_GAMES):
                for key, change in (("cost", row.estimate), ("need", row.need_estimate)):
                    self._estimates[row.action, key] -= change / (rate * (1 - rate)) / len(rates)

    def _effects_of_one_card(self) -> dict[str, float]:
        """Return for each action's path the fall in the log-odds of a win if every attempt at it cost one more card.

        Attempts are counted both with the starting edits and with the best edits so far, whose games may get further.
        """
        race, effects = self._race, defaultdict[str, float](float)
        samples = list(product(race.figures, map(race.edition, (race.start, race.leader()))))
        for figure, edition in samples:
            tally, actions = edition.tally(figure.cell), edition.variant(figure.cell).unplanned().names.actions
            # One card matters less in a longer game.
            weight = (1 + tally.total("cards") / tally.games) ** -0.5 / tally.games / len(samples)
            for action, taken in zip(actions, tally.statistic("actions.taken", len(actions)).tolist(), strict=True):
                effects[action.path] += weight * taken
        return effects
