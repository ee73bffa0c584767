"""The balance targets that no card be useless ("dead") or overpowered ("dominant").

A card counts as either if the command `cards --scale margin` would flag it so.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from typing_extensions import override

from sim7c.content.language.goals import Goal
from sim7c.content.language.schema import Card
from sim7c.content.places import own_cards
from sim7c.runner import Budget, CellSpec, Variant
from sim7c.stats import Z_95, Estimate, Unit
from sim7c.studies.cards.subjects import Subject, subjects_of
from sim7c.studies.cards.valuation import SELDOM, Valuation, dominant_worth, times_at_work, usage_of
from sim7c.studies.tune.editions import Edition
from sim7c.studies.tune.figures import Band, Figure, GoalRow, MarginFigure, UndirectedFigure

_MOST_GAMES = 600  # the most games played at each handicap (strain) when measuring what the cards are worth
# Tuning aims for this many uses per game of a card that was unused. The number is well above the threshold for
# "unused", so that the card does not fall below the threshold again by chance.
_IN_USE = 3 * SELDOM


@dataclass(frozen=True)
class CardFigure(UndirectedFigure):
    """A measured quantity about one card, such as its worth, that a balance target wants within some range."""

    subject: Subject

    @override
    def is_about(self, keys: Sequence[str | int]) -> bool:
        return tuple(keys[:2]) == ("cards", self.subject.card)


class CardWorth(CardFigure, MarginFigure):
    """What a card is worth: how much less handicap (margin) the party can bear when the card has no effect."""

    name = "worth"

    @override
    def margin_variants(self, edition: Edition) -> list[Variant]:
        return [
            edition.variant(self.cell).edited(*variant.edits) for variant in (self.subject.base, self.subject.blank)
        ]


class CardUse(CardFigure):
    """How often in an average game a card is used. Its interval is that of a Poisson count."""

    name = "uses"

    @override
    def variants(self, edition: Edition) -> list[Variant]:
        return [edition.variant(self.cell), edition.variant(self.cell, *self.subject.base.edits)]

    @override
    def estimate(self, edition: Edition) -> Estimate:
        subject, runner = replace(self.subject, base=self.variants(edition)[1]), edition.scale.runner
        assert isinstance(subject.printed, Card)
        uses, games = times_at_work(subject.printed, usage_of(subject, runner)), runner.tally(subject.base).games
        low, high = (max(math.sqrt(uses * games + 0.5) + side * Z_95 / 2, 0) ** 2 / games for side in (-1, 1))
        return Estimate(Unit.COUNT, uses, min(low, uses), high)


class CardVerdict(NamedTuple):
    """The result of checking that no card is useless or overpowered.

    It holds a table row, and a quantity to tune for each card that fails the check.
    """

    row: GoalRow
    figures: list[Figure]


def judge_cards(goal: Goal, cell: CellSpec, edition: Edition, games: int = _MOST_GAMES) -> CardVerdict:
    """Find the cards that break a balance target (`goal`) by being useless or overpowered.

    The user's own cards are valued, or all cards if the user has none. `edition` is the edited scenario to check.
    """
    edited, budget = cell._replace(scenario=edition.variant(cell).scenario), Budget(min(games, _MOST_GAMES))
    valuation = Valuation(edited, subjects_of(edited, own_cards(edited.scenario) or None), edition.scale, [budget])
    valuation.play_worths()
    rows, figures = valuation.card_rows(), list[Figure]()
    for row in (flagged := [row for row in rows if row.flag in goal.flags]):
        text = f"{row.subject.name} is not {row.flag}"
        if row.flag == "dead":
            figures.append(CardUse(text, cell, Band(_IN_USE, math.inf, SELDOM), row.subject))
        else:
            most = dominant_worth(row, rows) * row.subject.copies
            figures.append(CardWorth(text, cell, Band(-math.inf, most, max(most / 2, 2)), row.subject))
    goal_row = GoalRow(
        cell=cell.key,
        goal=goal.text,
        figure="cards",
        target_low=None,
        target_high=0,
        value=Estimate(Unit.COUNT, len(flagged)).exact(),
        met=not flagged,
        cards=[row.subject.card for row in flagged],
    )
    return CardVerdict(goal_row, figures)
