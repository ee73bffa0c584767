"""Valuing the reward cards that the party does not fetch on its chosen way through the curse.

Each card is valued in games in which the party is sent on a detour to fetch it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import neg

from sim7c.report import CellRow, Finding, TextTable, dot_chart, estimate_columns, figure, value_text, with_interval
from sim7c.runner.way_changes import way_fetching
from sim7c.stats import Estimate
from sim7c.studies.cards.subjects import Subject
from sim7c.studies.cards.valuation import Trial, Valuation
from sim7c.studies.cards.wording import dot
from sim7c.studies.common import Scale
from sim7c.words import counted, joined, shortened

# A reward card counts as one that the party passes by if the party gets it in less than this share of its games.
_LEFT_OUT = 0.1


class PrizeRow(CellRow):
    """The worth of a reward card that the party does not fetch on its chosen way through the curse.

    Attributes:
        card: The card's ID.
        fetched_by: The actions, each written `card.action`, that are added to the party's goals to fetch it.
        worth: The win rate or margin that a party which fetches the card loses when the card loses its effect.
        net: The win rate or margin with the detour, minus that on the chosen way.
    """

    card: str
    name: str
    fetched_by: str
    games: int
    worth: Estimate = figure()
    net: Estimate


def measure_prizes(valuation: Valuation) -> list[PrizeRow]:
    """Return a row for each reward card that the party could fetch but does not, starting with the best detour."""
    unchanged, fetching = valuation.unchanged, list[tuple[Subject, Trial, Trial]]()
    for subject in valuation.subjects if valuation.scale.value(valuation.unchanged).known else ():
        left_out = subject.on_the_map and valuation.usage(subject).kept < _LEFT_OUT
        if left_out and (way := way_fetching(valuation.cell, subject.card)):
            with_detour = replace(unchanged.edited(), way=way)
            fetching.append(
                (subject, Trial(replace(subject.blank, way=way), with_detour), Trial(with_detour, unchanged))
            )
    valuation.screen([held for _, held, _ in fetching], neg)
    valuation.screen([detour for _, _, detour in fetching], float)
    rows = [
        PrizeRow(
            cell=valuation.cell.key,
            card=subject.card,
            name=subject.name,
            fetched_by=", ".join(
                goal for goal in held.baseline.played_way.goals if goal not in unchanged.played_way.goals
            ),
            worth=(worth := -valuation.difference(held.variant, held.baseline)),
            games=worth.games,
            net=valuation.difference(detour.variant, detour.baseline),
        )
        for subject, held, detour in fetching
    ]
    return sorted(rows, key=lambda row: -row.net.value if row.net.known else float("inf"))


def describe_prizes(rows: Sequence[PrizeRow], scale: type[Scale]) -> Iterator[Finding | TextTable]:
    """Yield a summary sentence and a table about the reward cards that the party could fetch but passes by."""
    if rows:
        best = max(rows, key=lambda row: row.worth.value if row.worth.known else 0)
        paying = [f"{row.name} ({value_text(row.net)})" for row in rows if row.net.low > 0]
        text = f"the way leaves out {counted(len(rows), 'card')} that the party could fetch."
        if best.worth.low > 0 and best.net.known:
            held, net = value_text(best.worth), value_text(best.net)
            text += f" The most valuable is {best.name}: {held} points when held, and {net} net of its detour."
        text += f" The detour pays for {joined(paying)}." if paying else " No detour clearly pays."
        yield Finding("Prizes off the way", text)
    yield TextTable.of(
        rows,
        {
            "card": lambda row: shortened(row.name, 40),
            **estimate_columns("when held", lambda row: row.worth),
            "net of its detour": lambda row: with_interval(row.net),
        },
        title="Prizes off the way",
        about="For each of these cards, the party is sent on the cheapest detour that fetches it. The worth when held "
        f"is the {scale.noun} that this party loses, in {scale.points}, without the card's effect. The net figure, "
        "with its 95% interval, compares this party with one that stays on the chosen way.",
        charts=dot_chart(
            "Prizes, net of their detours",
            f"points of {scale.noun}",
            [dot(row.name, row.net) for row in rows if row.net.known],
        ),
    )
