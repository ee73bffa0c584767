"""Pairs of cards that are worth more, or less, together than apart.

A pair's *interaction* is the first card's worth while the second has its effect, minus its worth while the second has
none. Likely pairs are screened on a few games. The strongest pairs are then measured on new games, to avoid selection
bias.
"""

import math
from collections.abc import Sequence
from itertools import combinations

from sim7c.content.language.modifiers import parse_modifier
from sim7c.report import CellRow, figure
from sim7c.runner import Budget, Variant
from sim7c.stats import Estimate, Unit, bonferroni_z
from sim7c.studies.cards.prices import PriceRow, cards_gained
from sim7c.studies.common import Margins

_CardPair = tuple[PriceRow, PriceRow]

_MOST_VALUABLE, _MOST_USED = 7, 3  # this many of the most valuable and of the most used cards are all paired up
_MOST_PAIRS, _FINALISTS = 60, 8  # the most pairs that are screened, and the most that are reported
# Any two cards compete a little, since only one is kept from each draw. An interaction is therefore flagged only if it
# exceeds both a number of cards and a share of the less valuable card's worth. That worth is taken with or without the
# other card, whichever is larger.
_LEAST_CARDS, _LEAST_SHARE = 0.5, 0.5


class PairRow(CellRow):
    """How the cards with the IDs `card` and `other` interact. All figures are in cards to spare.

    Attributes:
        interaction: `with_other` minus `without_other`.
        with_other: The worth of `card` while `other` has its effect.
        without_other: The worth of `card` while `other` has no effect.
        flag: "synergy", "redundancy", or an empty text.
    """

    card: str
    other: str
    name: str
    games: int
    interaction: Estimate = figure()
    with_other: float
    without_other: float
    flag: str


def measure_pairs(prices: Sequence[PriceRow], scale: Margins, games: int) -> list[PairRow]:
    """Measure which pairs of cards are worth more or less together than apart, and return the strongest pairs.

    They are sorted from the greatest synergy to the greatest redundancy. `games` is the number of games to play at each
    level of handicap (strain) that is tried.
    """
    pairs = _likely_pairs([row for row in prices if row.worth.known])
    if len(pairs) > _FINALISTS:
        rough = _measured(pairs, scale, max(games // 3, 1), first_game=0)
        rough.sort(key=lambda row: -abs(row.interaction.value) / math.sqrt(row.interaction.variance + 0.01))
        by_id = {row.subject.card: row for row in prices}
        pairs = [(by_id[row.card], by_id[row.other]) for row in rough[:_FINALISTS]]
    return sorted(_measured(pairs, scale, games, first_game=games), key=lambda row: -row.interaction.value)


def _likely_pairs(cards: Sequence[PriceRow]) -> list[_CardPair]:
    """Return the pairs of cards that are most likely to interact, and so are worth measuring.

    First come all pairs among the most valuable and the most used cards. (Two cards that need each other both look
    valuable, and two cards that replace each other are both used.) Then come pairs of cards that the party uses and
    that help the same type of action.
    """
    by_worth, by_use = sorted(cards, key=lambda row: -row.worth.value), sorted(cards, key=lambda row: -row.usage.used)
    leading = {row.subject.card for row in by_worth[:_MOST_VALUABLE] + by_use[:_MOST_USED]}
    leading_pairs, similar_pairs = [], []
    for first, second in filter(_can_meet, combinations(by_worth, 2)):
        if {first.subject.card, second.subject.card} <= leading:
            leading_pairs.append((first, second))
        elif first.usage.used and second.usage.used and _action_types(first) & _action_types(second):
            similar_pairs.append((first, second))
    similar_pairs.sort(key=lambda pair: -min(row.usage.used for row in pair))
    return (leading_pairs + similar_pairs)[:_MOST_PAIRS]


def _action_types(row: PriceRow) -> set[str]:
    """Return the types of action that a card's lasting effects apply to."""
    return {action_type for effect in row.subject.printed.effects for action_type in parse_modifier(effect).types}


def _can_meet(pair: _CardPair) -> bool:
    """Return whether two cards can be valued in the same game.

    They cannot if they belong to two different characters who would each have to replace the party's last member.
    """
    return len({edit for row in pair for edit in row.subject.base.edits if edit.startswith("rules.characters")}) < 2


def _measured(pairs: Sequence[_CardPair], scale: Margins, games: int, *, first_game: int) -> list[PairRow]:
    """Play each pair of cards four times: with both cards' effects, with each effect alone, and with neither.

    Returns a row for each pair for which all four results could be measured.
    """

    def without_and_with(first: PriceRow, second: Variant) -> tuple[Variant, Variant]:
        """Return two copies of the edited game `second`: without the effect of the card `first`, and with it."""
        blank, base = (sorted({*own.edits, *second.edits}) for own in (first.subject.blank, first.subject.base))
        return Variant(second.cell, tuple(blank), first_game=first_game), Variant(
            second.cell, tuple(base), first_game=first_game
        )

    together = [without_and_with(first, second.subject.base) for first, second in pairs]
    apart = [without_and_with(first, second.subject.blank) for first, second in pairs]
    for comparisons in scale.runner.progress.each((together, apart)):
        scale.play_against(comparisons, Budget(games))
    rows = []
    for (first, second), *comparisons in zip(pairs, together, apart, strict=True):
        with_other, without_other = (-cards_gained(scale, *comparison) for comparison in comparisons)
        # Take the difference between a card's worth with and without the other card. The two worths are positively
        # correlated, so adding their variances makes the interval a little too wide.
        gap, variance = with_other.value - without_other.value, with_other.variance + without_other.variance
        lesser_worth = min(
            max(abs(with_other.value), abs(without_other.value)),
            max(abs(second.worth.value), abs(second.worth.value - gap)),
        )
        least = max(bonferroni_z(len(pairs)) * math.sqrt(variance), _LEAST_CARDS, _LEAST_SHARE * lesser_worth)
        rows.append(
            PairRow(
                cell=first.cell,
                card=first.subject.card,
                other=second.subject.card,
                name=f"{first.subject.name} + {second.subject.name}",
                games=games,
                interaction=Estimate.normal(Unit.COUNT, gap, variance, games),
                with_other=with_other.value,
                without_other=without_other.value,
                flag="synergy" if gap > least else "redundancy" if gap < -least else "",
            )
        )
    return [row for row in rows if row.interaction.known]
