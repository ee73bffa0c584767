"""Whether a hunt is worth its cards: the expected gain of each draw, when more successes bring more food.

A "tier" is one level of a hunt's reward: a number of successes, and the cards that the food won with them recovers.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import NamedTuple

from sim7c import limits
from sim7c.errors import InputError
from sim7c.odds.advice import Cost, Effects, legal_draws
from sim7c.odds.chances import Chances, risks_of_death
from sim7c.odds.position import DeckState
from sim7c.odds.sampled import DRAW_LIMITS

Tiers = str | int | Iterable[str | int] | Mapping[int, int]
"""A hunt's rewards: a text like `"2=6"` (2 successes recover 6 cards), a list of such texts, or `{2: 6}`.

A single number, such as 6, is the number of cards recovered when the hunt gets the successes that it needs.
"""

_ROUNDING = 1e-9
_DRAWS_PAST_THE_BEST = 2


class Tier(NamedTuple):
    """One level of a hunt's reward: with at least `successes` successes, the food recovers `food` cards in all."""

    successes: int
    food: int


@dataclass(frozen=True)
class HuntDraw:
    """The chances of food and of death, and the expected gain, when a hunt draws one particular number of cards."""

    draw: int
    # The chance to survive and get the successes that the action needs.
    success: float
    # For each level of reward, the chance to survive and reach it.
    tiers: tuple[float, ...]
    # The expected cards that the food recovers, minus the cards drawn from the deck.
    net: float
    # The chance to die, or to win food that recovers fewer cards than were drawn from the deck.
    net_loss: float
    death: float
    # The expected gain in cards, minus the risk of death converted into cards.
    value: float


@dataclass(frozen=True)
class WalkAndHunt:
    """The probabilities of arriving, of winning food and of dying, when a party walks to a hunting ground and hunts.

    The party is assumed to draw the best number of cards for the hunt.
    """

    # The chance to take no Curse card from the discard pile on the way.
    arrive: float
    # The chance to arrive, survive the hunt and win food.
    fed: float
    # The chance to take a Curse card from the discard pile, on the way or in the hunt.
    death: float
    # The number of cards in the deck on arrival.
    cards_left: int

    @classmethod
    def of(cls, there: DeckState, arrive: float, hunt: HuntDraw) -> "WalkAndHunt":
        """Combine a walk and the hunt after it. The walk ends in the state `there` with probability `arrive`."""
        return cls(arrive, arrive * hunt.tiers[0], 1 - arrive * (1 - hunt.death), there.decks.deck_size)


def parse_tiers(given: Tiers, cost: Cost) -> list[Tier]:
    """Parse a hunt's levels of reward, and return them sorted by the successes that they need.

    Raises:
        InputError: No level is given, or one is unreadable, contradictory, past the limits or below the action's need.
    """
    if isinstance(given, Mapping):
        given = [f"{successes}={food}" for successes, food in given.items()]
    texts = map(str, given if isinstance(given, Iterable) and not isinstance(given, str) else [given])
    found: dict[int, int] = {}
    for text in filter(None, map(str.strip, ",".join(texts).split(","))):
        match = re.fullmatch(r"(?:([0-9]{1,9}) *[=:] *)?([0-9]{1,9})", text)
        if not match:
            raise InputError(f'tier: cannot read "{text[:40]}" (write successes=cards, such as 2=6)')
        successes, food = int(match[1] or cost.need), int(match[2])
        if successes > limits.NEED or food > limits.DECK:
            raise InputError(f"tier: {text} is past the limits of {limits.NEED} successes and {limits.DECK} cards")
        if successes < cost.need:
            raise InputError(f"tier: {text} has fewer successes than the {cost.need} that the action needs")
        if found.setdefault(successes, food) != food:
            raise InputError(f"tier: the food for {successes} successes is given twice")
    if not found:
        raise InputError("tier: say how many cards the food recovers, such as --tier 2=6 --tier 4=9")
    return [Tier(*pair) for pair in sorted(found.items())]


def hunt_draws(
    position: DeckState, cost: Cost, tiers: Sequence[Tier], effects: Effects, death_cost: float
) -> list[HuntDraw]:
    """Return the chances of food and death, and the expected gain, of a hunt's draws up to two past the best."""
    for limit in DRAW_LIMITS:
        most = max(cost.draw, min(limit, position.cards))
        chances = Chances.of(position, max_draw=most, sevens=effects.sevens, bonus=effects.bonus)
        draws = _evaluated(chances, cost, tiers, effects.reductions, death_cost)
        best, death = best_of(draws), chances.death[most]
        # An upper bound on the expected gain of any larger draw. It assumes that a surviving party wins the most food.
        bound = max(food for _, food in tiers) * (1 - death) - min(most, position.decks.deck_size) - death * death_cost
        if cost.locked or most >= position.cards or (bound <= best.value and best.draw + _DRAWS_PAST_THE_BEST <= most):
            break
    return [draw for draw in draws if cost.locked or draw.draw <= best.draw + _DRAWS_PAST_THE_BEST]


def _evaluated(
    chances: Chances, cost: Cost, tiers: Sequence[Tier], reductions: Sequence[int], death_cost: float
) -> list[HuntDraw]:
    """Return the chances of food and of death, and the expected gain, of each legal hunt draw that `chances` covers.

    A party that reaches several levels of reward takes the one with the most food. Losing the game counts as
    `death_cost` cards.
    """
    # The game mode may lower every recovery by a penalty, but never below one card.
    penalty = chances.position.mode.recovery_penalty
    foods = list(accumulate((max(food - penalty, min(food, 1)) for _, food in tiers), max))
    on_cards_alone = replace(chances, position=replace(chances.position, auto_success=0))
    found = []
    for draw in legal_draws(cost, reductions, min(chances.position.cards, len(chances.death) - 1)):
        spent, death = min(draw, chances.position.decks.deck_size), float(chances.death[draw])
        reached = [(chances if need == cost.need else on_cards_alone).success(need, draw) for need, _ in tiers]
        exactly = [this - higher for this, higher in pairwise([*reached, 0.0])]
        food = sum(chance * cards for chance, cards in zip(exactly, foods, strict=True))
        enough = next((chance for chance, cards in zip(reached, foods, strict=True) if cards >= spent), 0.0)
        net_loss = 1 - enough if spent else death
        success, net = chances.success(cost.need, draw), food - spent
        found.append(HuntDraw(draw, success, tuple(reached), net, net_loss, death, net - death * death_cost))
    return found


def best_of(draws: Sequence[HuntDraw]) -> HuntDraw:
    """Return the draw with the highest expected gain, counting the risk of death. A tie goes to the first."""
    most = max(draw.value for draw in draws)
    return next(draw for draw in draws if draw.value >= most - _ROUNDING)


def safest_of(draws: Sequence[HuntDraw]) -> HuntDraw:
    """Return the best of the draws that have the lowest risk of death."""
    lowest = min(draw.death for draw in draws)
    return best_of([draw for draw in draws if draw.death == lowest])


def after_walk(position: DeckState, walk: Sequence[int]) -> tuple[DeckState, float]:
    """Return the deck's state after a series of actions, and the chance to survive them.

    `walk` gives the number of cards that each action draws. The state need not be conditioned on survival: a draw can
    be fatal only if it empties the deck, and then every card ends up in the discard pile.
    """
    left, survival = position.decks.deck_size, 1.0
    for draw in walk:
        if draw > left:
            position = position.with_deck_size(left)
            survival *= 1 - float(risks_of_death(position, draw)[draw])
        left = max(left - draw, 0)
    return position.with_deck_size(left), survival
