"""The odds of drawing from a full Action Deck, and the expected costs of actions that follow from them."""

import math
from collections import Counter
from functools import cache, lru_cache

import numpy as np

from sim7c.agents.plan import DRAWS, NEEDS, SEVEN_WORTHS
from sim7c.agents.planning.fitted import FittedAgent
from sim7c.content.language.faces import CURSE, Face, parse_face
from sim7c.lru import keyed_cache
from sim7c.odds.exact import success_grid
from sim7c.tables.build import Built
from sim7c.tables.layout import CURSE_IS_STAR, CardRecord

# Chances are computed exactly for draws of up to this many cards, and approximated beyond.
_EXACT_DRAWS = 24
# The most successes that a party's items and skills are assumed to add to an action.
_MOST_AID = 4
# The cap on the raw expected cost, in cards, of an action that can hardly or never succeed.
_HOPELESS = 1e3
_CACHED_COSTS = 1 << 14


class FullDeckOdds:
    """The chances of failing a draw from a full deck, and the expected cost of an action with its best draw."""

    def __init__(self, built: Built, agent: FittedAgent) -> None:
        tables = built.tables
        self._faces = dict(zip(tables.cards, built.names.faces, strict=True))
        self.keep_gain = agent.keep_gain * (tables.rules.limits[tables.rules.players].skill_hand > 0)
        seated = list(dict.fromkeys([*filter(None, tables.seated), *range(1, tables.character_count + 1)]))
        cards = list(range(1, tables.common_cards + 1))
        for character in seated[: tables.rules.players]:
            cards += range(tables.characters[character].first_skill, tables.characters[character].end_skill)
        deck = Counter(parse_face(built.names.faces[card]) for card in cards)
        self.cards, self.curses = deck.total(), deck[CURSE]
        self._deck, self._draw_rules = (
            tuple(sorted(deck.items())),
            (tables.rules.single_halves, tables.rules.auto_success),
        )
        self.misses = _misses(self._deck, *self._draw_rules)
        if curses_can_be_stars := any(modifier.curse_rules & CURSE_IS_STAR for modifier in tables.modifiers):
            starred = deck - Counter({CURSE: self.curses}) + Counter({parse_face("*"): self.curses})
            self.misses = self.misses + _misses(tuple(sorted(starred.items())), *self._draw_rules)
        self.successes_per_card = _mean_successes(self._deck, 0)
        weights = self.keep_gain, agent.aid, agent.death_dread
        key = self._deck, self._draw_rules, curses_can_be_stars, weights
        costs = _shared_costs(key, lambda: _ExpectedCosts(self.misses, *weights))
        self.expected_cost, self.usual_cost = costs.expected_cost, costs.usual_cost

    @property
    def survived_misses(self) -> list[float]:
        """The chance to fail by [value of a seven, need, draw], flattened, if no Curse card is drawn."""
        return _misses(tuple(entry for entry in self._deck if entry[0] != CURSE), *self._draw_rules)

    def successes_above_half_mean(self, card: CardRecord) -> float:
        """Return an Action card's successes minus half of the deck's mean per card; 0 for any other card."""
        face = self._faces.get(card)
        return _successes_of(face) - self.successes_per_card / 2 if face else 0.0


@cache
def _successes_of(face: str) -> float:
    return _mean_successes(((parse_face(face), 1),), 0)


class _ExpectedCosts:
    """Cached expected costs of actions for one deck and one agent, shared by the variants of a scenario."""

    def __init__(self, misses: list[float], keep_gain: float, aid: float, death_dread: float) -> None:
        self.misses, self.keep_gain, self._aid, self._loss_cost = misses, keep_gain, aid, death_dread
        self.expected_cost, self.usual_cost = (
            lru_cache(_CACHED_COSTS)(method) for method in (self._expected_cost, self._usual_cost)
        )

    def _expected_cost(
        self, cost: int, need: int, locked: bool, stake: float, retry: bool, scoring_rule: int = 0
    ) -> float:
        """Return an action's expected cost in cards: the best draw, plus the chance of failure times `stake`.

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


_shared_costs = keyed_cache(4)


def _mean_successes(deck: tuple[tuple[Face, int], ...], seven_worth: int) -> float:
    """Return the mean successes per card of `deck`, counting each half-star as half a success."""
    total = sum(count * (face.stars + face.sevens * seven_worth + (face.left + face.right) / 2) for face, count in deck)
    return total / max(1, sum(copies for _, copies in deck))


@lru_cache(maxsize=64)
def _misses(deck: tuple[tuple[Face, int], ...], single: bool, auto_success: int) -> list[float]:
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
    # Round the chances so that no decision depends on a sum's last digit, which may differ between machines.
    return list(map(float, misses.clip(0, 1).round(9).ravel()))
