"""The findings, tables and charts of `prices`."""

from collections.abc import Iterator, Sequence

from sim7c.report import Dot, Finding, TextTable, dot_chart, estimate_columns, interval_text, signed
from sim7c.studies.cards.prices import FLAGS, PriceRow, per_copy
from sim7c.studies.cards.synergies import PairRow
from sim7c.studies.cards.wording import card_label
from sim7c.words import joined, shortened

# The most cards that the price chart shows, and the fewest rows of the price list that a terminal shows.
_MOST_CHARTED, _BRIEF = 24, 20


def describe_prices(rows: Sequence[PriceRow], typical: float | None) -> Iterator[Finding | TextTable]:
    """Yield the findings and the table about the cards' worths and costs. `typical` is the typical card's worth."""
    if typical is not None:
        yield Finding("The typical card with a cost", f"one copy is worth {typical:.1f} cards a game, after its cost.")
        for flag in FLAGS.values():
            named = [
                f"{row.subject.name} costs {row.subject.cost} and is fair at {row.fair_cost} ({row.source})"
                for row in rows
                if row.flag == flag
            ]
            yield Finding(flag.capitalize(), f"{'; '.join(named) or 'no card'}.")
    elif rows:
        yield Finding("No fair costs", "fewer than three cards of the game have a cost, so none is typical.")
    dots = [
        Dot(
            row.subject.name + ("" if row.subject.cost is None else f", cost {row.subject.cost}"),
            per_copy(row.worth, row.subject),
            faint=not row.flag,
            band=None if row.fair_cost is None or typical is None else (typical / 2, 2 * typical),
        )
        for row in sorted(rows, key=lambda row: row.fair_cost is None)[:_MOST_CHARTED]
    ]
    yield TextTable.of(
        rows,
        {
            "card": lambda row: card_label(row.subject),
            "flag": lambda row: row.flag,
            "worth": lambda row: signed(row.each) or "decisive",
            "95% interval": lambda row: interval_text(per_copy(row.worth, row.subject)),
            "cost": lambda row: "" if row.subject.cost is None else row.subject.cost,
            "fair cost": lambda row: "" if row.fair_cost is None else row.fair_cost,
            "used": lambda row: f"{row.usage.used:.2f}",
        },
        title="Prices",
        about="Worth is in cards a game, for one copy, after what is paid for it. The cost is that of crafting the "
        "card, or else of its first action, or an Advanced Skill's price. At its fair cost, a card would be worth as "
        "much as the typical card that has a cost. The chart shades the range from half to twice that worth.",
        left=2,
        brief=max([_BRIEF, *(place for place, row in enumerate(rows, 1) if row.flag)]),
        charts=dot_chart("What one copy is worth", "cards a game", dots),
    )


def describe_pairs(rows: Sequence[PairRow]) -> Iterator[Finding | TextTable]:
    """Yield the findings and the table about pairs of cards that are worth more or less together than apart."""
    for flag, lead in (("synergy", "Synergies"), ("redundancy", "Redundancies")) if rows else ():
        named = [f"{row.name} ({signed(row.interaction.value)} cards)" for row in rows if row.flag == flag]
        yield Finding(lead, f"{joined(named) or 'none among the pairs that were tried'}.")
    dots = [Dot(row.name, row.interaction, faint=not row.flag) for row in rows]
    yield TextTable.of(
        rows,
        {
            "pair": lambda row: shortened(row.name, 44),
            "flag": lambda row: row.flag,
            "with": lambda row: signed(row.with_other),
            "without": lambda row: signed(row.without_other),
            **estimate_columns("interaction", lambda row: row.interaction),
        },
        title="Pairs",
        about="The table gives the first card's worth, in cards a game for all its copies, with and without the effect "
        "of the second card. The interaction is the difference. These are the strongest of the pairs that were "
        "screened, measured again on new games.",
        left=2,
        charts=dot_chart("Worth together minus worth apart", "cards a game", dots),
    )
