"""A2: the ways to pay for one action, and which to take."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sim7c import limits
from sim7c.errors import InputError
from sim7c.odds.chances import Chances
from sim7c.odds.position import Position

_ROUNDING = 1e-12  # a chance of exactly 9 in 10 reaches a confidence of 0.9


class Cost(NamedTuple):
    """An action as its card prints it."""

    draw: int
    need: int
    locked: bool

    def __str__(self) -> str:
        return f"locked {self.draw}/{self.need}" if self.locked else f"{self.draw}+/{self.need}"


class Effects(NamedTuple):
    """What items and skills give to an action."""

    sevens: int = 0  # what a seven is worth
    bonus: int = 0
    reductions: tuple[int, ...] = ()


def parse_cost(text: str, option: str = "action") -> Cost:
    """Read `3+/2`, or `locked 3/2`, which may be written `3/2`. An error names the `option`."""
    match = re.fullmatch(r"(locked)?([0-9]{1,9})(\+)?/([0-9]{1,9})", "".join(str(text).lower().split()))
    if not match or (match[1] and match[3]):
        raise InputError(f'{option}: cannot read "{text!s:.40}" (write 3+/2, or "locked 3/2")')
    cost = Cost(int(match[2]), int(match[4]), locked=not match[3])
    if cost.draw > limits.COST or cost.need > limits.NEED:
        raise InputError(f"{option}: {cost} is past the limits of {limits.COST} cards and {limits.NEED} successes")
    return cost


@dataclass(frozen=True)
class DrawOption:
    """One way to take the action."""

    draw: int
    need: int
    success: float  # the chance to survive and succeed
    death: float
    reaches: bool  # the confidence
    trade: int = 0  # a group draws this many fewer and needs this many more
    reduction: int = 0  # taken on a locked action
    worth_it: bool | None = None  # a trade or reduction: it reaches the confidence, or beats going without


@dataclass(frozen=True)
class Advice:
    """How many cards to draw."""

    action: str
    confidence: float
    best: DrawOption  # the fewest cards that reach the confidence or, if none does, the best chance
    draws: tuple[DrawOption, ...]  # with no trade, and no reduction of a locked action
    trades: tuple[DrawOption, ...]
    reductions: tuple[DrawOption, ...]  # of a locked action: those held or, if none is, any that might be


def advice_on(position: Position, cost: Cost, effects: Effects, *, confidence: float, group: bool = False) -> Advice:
    """As `advise`, from a position."""
    most = max(cost.draw, position.cards)
    chances = Chances.of(position, max_draw=most, sevens=effects.sevens, bonus=effects.bonus)
    return advise(chances, cost, confidence=confidence, reductions=effects.reductions, group=group)


def legal_draws(cost: Cost, reductions: Sequence[int], cards: int) -> Sequence[int]:
    """Return the numbers of cards that may be drawn without a trade, from the fewest up to all the `cards`."""
    if cost.locked:
        return [cost.draw - cut for cut in reversed([0, *_sums(reductions, cost.draw)])]
    least = max(cost.draw - sum(reductions), 0)
    return range(least, max(least, cards) + 1)


def advise(chances: Chances, cost: Cost, *, confidence: float, reductions: Sequence[int], group: bool) -> Advice:
    """Compare every legal draw and pick the best. `chances` must cover draws up to the cost and of all the cards."""

    def choice(draw: int, *, trade: int = 0, reduction: int = 0, without: DrawOption | None = None) -> DrawOption:
        success = chances.success(cost.need + trade, draw)
        reaches = success >= confidence - _ROUNDING
        worth_it = None if without is None else reaches or success > without.success + _ROUNDING
        death = float(chances.death[draw])
        return DrawOption(draw, cost.need + trade, success, death, reaches, trade, reduction, worth_it)

    if cost.locked:
        whole = choice(cost.draw)
        cuts = _sums(reductions, cost.draw) if reductions else range(1, cost.draw + 1)
        reduced = tuple(choice(cost.draw - cut, reduction=cut, without=whole) for cut in cuts)
        best = _best([whole, *reduced] if reductions else [whole])
        return Advice(str(cost), confidence, best, (whole,), (), reduced)
    draws = [choice(draw) for draw in legal_draws(cost, reductions, chances.position.cards)]
    plain, least = _best(draws), draws[0].draw
    trades = tuple(choice(least - trade, trade=trade, without=plain) for trade in range(1, least + 1) if group)
    shown = tuple(draws[: plain.draw - least + 2])
    return Advice(str(cost), confidence, _best([plain, *trades]), shown, trades, ())


def _sums(reductions: Sequence[int], most: int) -> list[int]:
    """Return every total of these reductions. Each applies whole or not at all, and no cost goes below 0."""
    sums = {0}
    for reduction in reductions:
        sums |= {min(before + reduction, most) for before in sums}
    return sorted(sums - {0})


def _best(choices: Sequence[DrawOption]) -> DrawOption:
    if enough := [choice for choice in choices if choice.reaches]:
        return min(enough, key=lambda choice: choice.draw)
    top = max(choice.success for choice in choices)
    return min((choice for choice in choices if choice.success >= top * (1 - _ROUNDING)), key=lambda one: one.draw)
