"""Whether a hunt is worth its cards: the exact expected gain of each draw, where more successes bring more food."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import NamedTuple

from sim7c import limits
from sim7c.errors import InputError
from sim7c.odds.advice import Cost, legal_draws
from sim7c.odds.chances import Chances

Tiers = str | int | Iterable[str | int] | Mapping[int, int]
"""`"2=6"`, a list of such texts, or successes = cards. A number alone is for the action's own need."""

_ROUNDING = 1e-9


class Tier(NamedTuple):
    """With at least this many successes, the food recovers this many cards in all."""

    successes: int
    food: int


@dataclass(frozen=True)
class HuntDraw:
    """One size of draw."""

    draw: int
    success: float  # the chance to survive and meet the action's need
    tiers: tuple[float, ...]  # the chance to survive and reach each tier
    net: float  # the expected food, less the cards that leave the deck
    net_loss: float  # the chance to die, or to get less food than the cards that leave the deck
    death: float


def parse_tiers(given: Tiers, cost: Cost) -> list[Tier]:
    """Return the tiers from the lowest up. Raises InputError for one that makes no sense."""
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


def hunt_draws(chances: Chances, cost: Cost, tiers: Sequence[Tier], reductions: Sequence[int]) -> list[HuntDraw]:
    """Return every legal draw. A party that reaches several tiers takes the one with most food."""
    penalty = chances.position.mode.recovery_penalty  # a recovery still returns one card
    foods = list(accumulate((max(food - penalty, min(food, 1)) for _, food in tiers), max))
    on_cards_alone = replace(chances, position=replace(chances.position, auto_success=0))
    found = []
    for draw in legal_draws(cost, reductions, chances.position.cards):
        spent, death = min(draw, chances.position.deck.total()), float(chances.death[draw])
        reached = [(chances if need == cost.need else on_cards_alone).success(need, draw) for need, _ in tiers]
        exactly = [this - higher for this, higher in pairwise([*reached, 0.0])]
        food = sum(chance * cards for chance, cards in zip(exactly, foods, strict=True))
        enough = next((chance for chance, cards in zip(reached, foods, strict=True) if cards >= spent), 0.0)
        net_loss = 1 - enough if spent else death
        found.append(HuntDraw(draw, chances.success(cost.need, draw), tuple(reached), food - spent, net_loss, death))
    return found


def best_of(draws: Sequence[HuntDraw]) -> HuntDraw:
    """Return the fewest cards that give the highest expected gain."""
    most = max(one.net for one in draws)
    return next(one for one in draws if one.net >= most - _ROUNDING)
