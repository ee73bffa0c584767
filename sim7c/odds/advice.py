"""Advice on how many cards to draw for one action, from a comparison of every legal draw (rule A2).

An action's "need" is the number of successes that it requires. A "locked" action allows no extra cards. A "reduction"
is an effect that lowers the number of cards to draw. In a "trade", a group draws fewer cards and needs that many more
successes. The "confidence" is the chance of success that the players ask for. The "death cost" is the number of cards
that losing the game is taken to be worth.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from sim7c import limits
from sim7c.errors import InputError
from sim7c.odds.chances import Chances
from sim7c.odds.position import DeckState
from sim7c.odds.sampled import DRAW_LIMITS

# The tolerance for comparing chances, so that exactly 9 in 10 counts as reaching 0.9.
_ROUNDING = 1e-12


class Cost(NamedTuple):
    """An action's printed numbers: the cards to draw, the successes needed, and whether extra cards are forbidden."""

    draw: int
    need: int
    locked: bool

    def __str__(self) -> str:
        return f"locked {self.draw}/{self.need}" if self.locked else f"{self.draw}+/{self.need}"


class Effects(NamedTuple):
    """The help that items and skills give to an action: lucky sevens, extra successes and fewer cards to draw."""

    sevens: int = 0  # The number of successes that each lucky seven counts for.
    bonus: int = 0
    reductions: tuple[int, ...] = ()


def parse_cost(text: str, option: str = "action") -> Cost:
    """Parse an action's cost, written as `3+/2`, or as `locked 3/2` or just `3/2` for a locked action.

    Raises:
        InputError: The text is unreadable or past the limits. The message starts with the name `option`.
    """
    match = re.fullmatch(r"(locked)?([0-9]{1,9})(\+)?/([0-9]{1,9})", "".join(str(text).lower().split()))
    if not match or (match[1] and match[3]):
        raise InputError(f'{option}: cannot read "{text!s:.40}" (write 3+/2, or "locked 3/2")')
    cost = Cost(int(match[2]), int(match[4]), locked=not match[3])
    if cost.draw > limits.COST or cost.need > limits.NEED:
        raise InputError(f"{option}: {cost} is past the limits of {limits.COST} cards and {limits.NEED} successes")
    return cost


@dataclass(frozen=True)
class DrawOption:
    """One way to draw for an action, with its chances of success and of death."""

    draw: int
    need: int
    # The chance to survive the draw and succeed.
    success: float
    death: float
    # Whether the chance of success is at least the confidence that was asked for.
    reaches: bool
    # The group draws this many fewer cards, and needs this many more successes.
    trade: int = 0
    # The number of cards by which effects lower the draw of a locked action.
    reduction: int = 0
    # Whether a group trade or a reduced draw is worth choosing. It is if it reaches the requested chance of success, or
    # beats the ordinary draw once the risk of death is counted. None for an ordinary draw.
    worth_it: bool | None = None


@dataclass(frozen=True)
class Advice:
    """The recommended number of cards to draw for an action, and the alternatives that were compared."""

    action: str
    confidence: float
    # The recommended draw: the smallest that reaches `confidence`, or else the likeliest to succeed. If that draw risks
    # death, `weigh_death` may choose a safer one instead.
    best: DrawOption
    # The best of the draws that have the lowest risk of death.
    safest: DrawOption
    # The ordinary draws, which use no group trade and do not reduce a locked action.
    draws: tuple[DrawOption, ...]
    trades: tuple[DrawOption, ...]
    # For a locked action, the smaller draws that the party's cost reductions allow. If the party has no cost
    # reductions, every smaller draw is listed, but none of them is recommended.
    reductions: tuple[DrawOption, ...]


class Preferences(NamedTuple):
    """The chance of success that the players aim for, and the number of cards that losing the game is worth."""

    confidence: float
    death_cost: float


def advice_on(position: DeckState, cost: Cost, effects: Effects, wanted: Preferences, *, group: bool = False) -> Advice:
    """Return the recommended draw for an action, given the deck, the discard pile and the party's effects.

    `group` says that several characters take part, so they may draw fewer cards in return for needing more successes.
    """
    for limit in DRAW_LIMITS:
        most = max(cost.draw, min(limit, position.cards))
        chances = Chances.of(position, max_draw=most, sevens=effects.sevens, bonus=effects.bonus)
        advice = advise(chances, cost, wanted, reductions=effects.reductions, group=group)
        # Stop computing larger draws once some draw has the chance of success that the players want. Also stop if its
        # chance of success is at least the chance of surviving the largest draw, since no larger draw can then do
        # better.
        enough = min(wanted.confidence, 1 - chances.death[most])
        if cost.locked or most >= position.cards or any(option.success >= enough for option in advice.draws[:-1]):
            break
    return advice


def legal_draws(cost: Cost, reductions: Sequence[int], cards: int) -> Sequence[int]:
    """Return the legal numbers of cards to draw, in increasing order, without a group's trade of cards for need.

    `reductions` are the effects that lower the cost, and `cards` is the size of the deck and discard pile together.
    """
    if cost.locked:
        return [cost.draw - cut for cut in reversed([0, *_sums(reductions, cost.draw)])]
    least = max(cost.draw - sum(reductions), 0)
    return range(least, max(least, cards) + 1)


def advise(chances: Chances, cost: Cost, wanted: Preferences, *, reductions: Sequence[int], group: bool) -> Advice:
    """Compare every legal draw for an action, and recommend one.

    `chances` must cover every draw up to the action's cost. Draws larger than it covers are not considered.
    """
    confidence = wanted.confidence

    def recommended(choices: Sequence[DrawOption]) -> DrawOption:
        return weigh_death(choices, wanted.death_cost, chances.position.whole_deck)

    def choice(draw: int, *, trade: int = 0, reduction: int = 0, without: DrawOption | None = None) -> DrawOption:
        success, death = chances.success(cost.need + trade, draw), float(chances.death[draw])
        option = DrawOption(
            draw, cost.need + trade, success, death, success >= confidence - _ROUNDING, trade, reduction
        )
        if without is None:
            return option
        is_safer = death < without.death and recommended([without, option]) is option
        return replace(option, worth_it=option.reaches or success > without.success + _ROUNDING or is_safer)

    if cost.locked:
        whole = choice(cost.draw)
        cuts = _sums(reductions, cost.draw) if reductions else range(1, cost.draw + 1)
        reduced = tuple(choice(cost.draw - cut, reduction=cut, without=whole) for cut in cuts)
        allowed = [whole, *reduced] if reductions else [whole]
        return Advice(str(cost), confidence, recommended(allowed), _safest(allowed), (whole,), (), reduced)
    most = min(chances.position.cards, len(chances.death) - 1)
    draws = [choice(draw) for draw in legal_draws(cost, reductions, most)]
    plain, least = recommended(draws), draws[0].draw
    trades = tuple(choice(least - trade, trade=trade, without=plain) for trade in range(1, least + 1) if group)
    shown, allowed = tuple(draws[: _best(draws).draw - least + 2]), [*draws, *trades]
    return Advice(str(cost), confidence, recommended(allowed), _safest(allowed), shown, trades, ())


def weigh_death(choices: Sequence[DrawOption], death_cost: float, whole_deck: int) -> DrawOption:
    """Return the draw to recommend, when losing the game counts as a loss of `death_cost` cards.

    If the best draw has no risk of death, or `death_cost` is 0, that draw is returned. Otherwise each riskier draw is
    compared with the safest one. It is ruled out if its extra risk costs more than its extra chance of success gains,
    with a success valued at all the party's cards (`whole_deck`). Of the remaining draws, the result has the highest
    chance of success per card spent, counting the risk of death as cards.
    """
    boldest, safest = _best(choices), _safest(choices)
    if not death_cost or not boldest.death:
        return boldest
    worth_the_risk = [
        choice
        for choice in choices
        if safest.death < choice.death <= boldest.death
        and (choice.success - safest.success) * whole_deck > (choice.death - safest.death) * death_cost + _ROUNDING
    ]
    return max(
        [safest, *worth_the_risk], key=lambda choice: choice.success / (choice.draw + choice.death * death_cost or 1)
    )


def _safest(choices: Sequence[DrawOption]) -> DrawOption:
    """Return the best of the draws that have the lowest risk of death."""
    lowest = min(choice.death for choice in choices)
    return _best([choice for choice in choices if choice.death == lowest])


def _sums(reductions: Sequence[int], most: int) -> list[int]:
    """Return every positive total that some subset of the cost `reductions` adds up to, capped at `most`."""
    sums = {0}
    for reduction in reductions:
        sums |= {min(before + reduction, most) for before in sums}
    return sorted(sums - {0})


def _best(choices: Sequence[DrawOption]) -> DrawOption:
    """Return the smallest draw that reaches the requested chance of success, or else the likeliest to succeed."""
    if enough := [choice for choice in choices if choice.reaches]:
        return min(enough, key=lambda choice: choice.draw)
    top = max(choice.success for choice in choices)
    return min(
        (choice for choice in choices if choice.success >= top * (1 - _ROUNDING)), key=lambda choice: choice.draw
    )
