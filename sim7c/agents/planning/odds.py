"""The odds of drawing from a full Action Deck, and the expected costs of actions that follow from them."""

import math
from collections import Counter
from functools import lru_cache, partial
from itertools import chain

import numpy as np

from sim7c.agents.plan import DRAWS, NEEDS, SEVEN_WORTHS
from sim7c.agents.planning.fitted import FittedAgent
from sim7c.content.language.faces import CURSE, Face, parse_face
from sim7c.odds.exact import success_grid
from sim7c.tables.build import Built
from sim7c.tables.layout import CURSE_IS_STAR

# Chances are computed exactly for draws of up to this many cards, and approximated beyond.
_EXACT_DRAWS = 24
# The most successes that a party's items and skills are assumed to add to an action.
_MOST_AID = 4
# The cap on the raw expected cost, in cards, of an action that can hardly or never succeed.
_HOPELESS = 1e3
_CACHED_COSTS = 1 << 14

Deck = tuple[tuple[Face, int], ...]


def full_deck_odds(built: Built, agent: FittedAgent) -> "FullDeckOdds":
    """Return the odds of drawing from a scenario's full deck for an agent. Games with equal decks share them."""
    tables, rules = built.tables, built.tables.rules
    seated = list(dict.fromkeys([*filter(None, tables.seated), *range(1, tables.character_count + 1)]))
    characters = [tables.characters[character] for character in seated[: rules.players]]
    cards = chain(range(1, tables.common_cards + 1), *(range(own.first_skill, own.end_skill) for own in characters))
    return _shared_odds(
        tuple(sorted(Counter(parse_face(built.names.faces[card]) for card in cards).items())),
        (rules.single_halves, rules.auto_success),
        any(modifier.curse_rules & CURSE_IS_STAR for modifier in tables.modifiers),
        (agent.keep_gain * (rules.limits[rules.players].skill_hand > 0), agent.aid, agent.death_dread),
    )


class FullDeckOdds:
    """The chances of failing a draw from a full deck, and the expected cost of an action with its best draw.

    Args:
        deck: Each face in the deck, with its number of copies.
        draw_rules: Whether half-stars pair singly, and the draw that always succeeds.
        curses_can_be_stars: Whether some effect makes Curse cards count as stars.
        weights: The agent's `keep_gain`, `aid` and `death_dread`.

    Attributes:
        misses: The chance to fail, flattened from [scoring rule, need, draw].
        survived_misses: The same if no Curse card is drawn. It is computed by calling this.
    """

    def __init__(
        self, deck: Deck, draw_rules: tuple[bool, int], curses_can_be_stars: bool, weights: tuple[float, float, float]
    ) -> None:
        self.cards, self.curses = sum(dict(deck).values()), dict(deck).get(CURSE, 0)
        self.keep_gain, self._aid, self._loss_cost = weights
        without_curses = tuple(entry for entry in deck if entry[0] != CURSE)
        starred = tuple((Counter(dict(without_curses)) + Counter({parse_face("*"): self.curses})).items())
        self.misses = _misses(deck, *draw_rules) + (_misses(starred, *draw_rules) if curses_can_be_stars else [])
        self.survived_misses = partial(_misses, without_curses, *draw_rules)
        self.successes_per_card = _mean_successes(deck, 0)
        self.expected_cost, self.usual_cost = map(lru_cache(_CACHED_COSTS), (self._expected_cost, self._usual_cost))

    def _expected_cost(
        self, cost: int, need: int, locked: bool, stake: float, retry: bool, scoring_rule: int = 0
    ) -> float:
        """Return an action's expected cost in cards, if the party draws the number of cards that makes it least.

        That is the cards drawn, plus the chance of failure times `stake`, the cards that a failure loses. A `locked`
        action draws exactly its `cost`.

        With `retry`, the cost covers all tries until one succeeds. Above the value that the agent puts on losing the
        game, the cost grows only logarithmically, since a party that pays that much has lost anyway.
        """
        first = (scoring_rule * NEEDS + min(max(need, 0), NEEDS - 1)) * DRAWS
        best, cost, loss_cost = _HOPELESS, min(cost, DRAWS - 1), self._loss_cost
        for draw in range(cost, cost + 1 if locked else DRAWS):
            if draw >= best + 1:
                break
            miss = self.misses[first + draw]
            attempt = draw - self.keep_gain * (draw > 0) + miss * stake
            best = min(best, (attempt + miss / _HOPELESS) / max(1 - miss, 1 / _HOPELESS**2) if retry else attempt)
        return best if best < loss_cost else round(loss_cost * (1 + math.log(best / loss_cost)), 6)

    def _usual_cost(
        self, cost: int, need: int, locked: bool, stake: float, retry: bool, scoring_rule: int = 0
    ) -> float:
        """Return an action's expected cost, averaged over the successes that items and skills might add.

        Each further added success is taken to be `aid` times as likely as the one before.
        """
        shares = [self._aid**more for more in range(1 + _MOST_AID)]
        costs = [
            self.expected_cost(cost, need - more, locked, stake, retry, scoring_rule) for more in range(1 + _MOST_AID)
        ]
        return sum(share * expected_cost for share, expected_cost in zip(shares, costs, strict=True)) / sum(shares)


_shared_odds = lru_cache(4)(FullDeckOdds)


def _mean_successes(deck: Deck, seven_worth: int) -> float:
    """Return the mean successes per card of `deck`, counting each half-star as half a success."""
    total = sum(count * (face.stars + face.sevens * seven_worth + (face.left + face.right) / 2) for face, count in deck)
    return total / max(1, sum(copies for _, copies in deck))


@lru_cache(maxsize=64)
def _misses(deck: Deck, single: bool, auto_success: int) -> list[float]:
    """Return the chance to fail a draw from `deck`, flattened from [value of a seven, need, cards drawn].

    Beyond the largest draw that is computed exactly, each further card is taken to add the deck's mean successes.
    """
    misses = np.ones((SEVEN_WORTHS, NEEDS, DRAWS))
    size = sum(copies for _, copies in deck)
    for worth in range(SEVEN_WORTHS):
        grid = 1 - success_grid(dict(deck), max_draw=_EXACT_DRAWS, seven_worth=worth, single=single)[:NEEDS]
        misses[worth, :, : _EXACT_DRAWS + 1] = grid
        mean = _mean_successes(deck, worth)
        for draw in range(_EXACT_DRAWS + 1, DRAWS):
            more = int(mean * max(0, min(draw, size) - _EXACT_DRAWS))
            misses[worth, :, draw] = grid[np.maximum(np.arange(NEEDS) - more, 0), -1]
    if auto_success:
        misses[:, :, auto_success:] = 0
    # Round the chances of failure, so that no decision depends on a sum's last digit, which may differ between
    # machines.
    return list(map(float, misses.clip(0, 1).round(9).ravel()))
