"""The findings, tables and charts of `robust`."""

from collections.abc import Iterator, Sequence

from sim7c.report import (
    Columns,
    Dot,
    Finding,
    TextTable,
    cards_column,
    dot_chart,
    estimate_columns,
    interval_text,
    value_text,
    with_interval,
)
from sim7c.studies.common import Scale
from sim7c.studies.robust.conclusions import ConclusionRow, PlausibleMarginRow, PlausibleRateRow
from sim7c.studies.robust.screening import SwingRow
from sim7c.studies.robust.sobol import FactorRow
from sim7c.words import counted, joined, percent, shortened

# With more comparisons than this, the summary only counts those that hold, and does not state each one.
_MOST_FINDINGS = 10
_MOST_CHARTED = 24  # with more comparisons between setups than this, they are not charted
_SWINGS_SHOWN = 15  # the number of cards whose guessed values' effect is shown in the chart and in a terminal
_NOTABLE_INDEX = 0.05  # the least total Sobol index that a finding mentions


def range_findings(rows: Sequence[PlausibleRateRow], sample: str, scale: type[Scale]) -> Iterator[Finding]:
    """Yield sentences on how much the first row's win rate or margin varies over plausible versions of the game.

    Further sentences say where no margin could be measured. `sample` describes the versions that were sampled.
    """
    if rows[0].estimate.known:
        lead = f"The {scale.noun} could be {interval_text(rows[0].estimate)}"
        yield Finding(lead, f"({setting_name(rows[0], rows)}) in nine plausible games out of ten. {sample}")
    yield from scale.hints(row.win_rate.value for row in rows)
    for row in [row for row in rows if isinstance(row, PlausibleMarginRow) and row.without_margin][:3]:
        yield Finding(
            f"There is no margin in {percent(row.without_margin, 0)} of plausible games",
            f"({setting_name(row, rows)}), most often because {row.margin.reason}. Its figures leave those games out.",
        )


def conclusion_findings(rows: Sequence[ConclusionRow]) -> list[Finding]:
    """Return a sentence for each comparison, saying how reliably it holds when the guessed values are varied.

    If there are many comparisons, a single sentence counts them instead.
    """
    if len(rows) > _MOST_FINDINGS:
        firm = sum(row.verdict == "holds" for row in rows)
        return [Finding(f"{firm} of {len(rows)} conclusions hold", "in at least 95% of plausible games.")]
    return [
        Finding(f"{row.verdict.capitalize()}:", f"{row.conclusion} in {row.share.value:.0%} of plausible games.")
        for row in rows
    ]


def importance_findings(factors: Sequence[FactorRow], swings: Sequence[SwingRow], noun: str) -> Iterator[Finding]:
    """Yield sentences on which guessed values matter most, and which cards' real values are most worth typing in.

    `noun` is "win rate" or "margin".
    """
    if shares := [f"{row.factor} ({row.total.value:.0%})" for row in factors if row.total.value >= _NOTABLE_INDEX]:
        yield Finding("What matters most,", f"by its share of the variance: {joined(shares[:3])}.")
    elif factors:
        yield Finding("No assumption stands out:", f"none moves the {noun} by more than chance would explain.")
    if cards := [_card_name(row) for row in swings if row.swing.low > 0]:
        yield Finding("Enter these first:", f"{joined(cards[:5])}.")


def setting_name(row: PlausibleRateRow, among: Sequence[PlausibleRateRow]) -> str:
    """Return a label such as `2 players, easy, changed`, with only what tells this row from the others."""
    labels = {"curse": row.curse, "players": counted(row.players, "player"), "mode": row.mode}
    varied = [label for field, label in labels.items() if len({getattr(other, field) for other in among}) > 1]
    return ", ".join(varied or [row.mode]) + (", changed" if row.change else "")


def conclusion_table(rows: Sequence[ConclusionRow], noun: str) -> TextTable:
    """Return the table of how often each comparison holds when the guessed values vary.

    `noun` is "win rate" or "margin".
    """
    dots = [Dot(row.conclusion, row.share, faint=row.verdict != "holds") for row in rows]
    columns: Columns[ConclusionRow] = {
        "conclusion": lambda row: row.conclusion,
        "verdict": lambda row: row.verdict,
        **estimate_columns("true in", lambda row: row.share),
        "overturned": lambda row: f"{row.overturned:.0%}",
        "gap": lambda row: with_interval(row.gap) if row.gap.known else "",
        **cards_column(rows, lambda row: row.gap),
    }
    return TextTable.of(
        rows,
        columns,
        title="Conclusions",
        about="The table gives the share of plausible games in which each conclusion was true, and the share in which "
        f"the opposite clearly was. The gap is the median difference in {noun}, in points, followed by the range that "
        "holds nine plausible games in ten.",
        left=2,
        charts=dot_chart("How often it holds", "share of plausible games", dots) if len(dots) <= _MOST_CHARTED else (),
    )


def range_table(rows: Sequence[PlausibleRateRow], scale: type[Scale]) -> TextTable:
    """Return a table of each setup's median win rate or margin, and its range over plausible versions of the game."""
    dots = [Dot(setting_name(row, rows), row.estimate) for row in rows]
    columns: Columns[PlausibleRateRow] = {
        "played as": lambda row: setting_name(row, rows),
        "median": lambda row: value_text(row.estimate),
        "nine in ten": lambda row: interval_text(row.estimate),
        **rows[0].further_columns,
    }
    return TextTable.of(
        rows,
        columns,
        title=f"{scale.noun.capitalize()}s",
        about="The table gives the median over the plausible games, and the range that holds nine of them in ten. The "
        f"spread that is due to chance alone has been removed. {scale.about}".strip(),
        charts=dot_chart(f"Plausible {scale.noun}s", scale.noun, dots),
    )


def factor_table(rows: Sequence[FactorRow], setting: str, noun: str) -> TextTable:
    """Return the table of the guessed values' Sobol indices.

    `setting` names the curse, player count and mode that they are for, and `noun` is "win rate" or "margin".
    """
    columns: Columns[FactorRow] = {
        "assumption": lambda row: shortened(row.factor, 60),
        "values": lambda row: f"{row.values:,}",
        "in all": lambda row: f"{row.total.value:.0%} ({row.total.low:.0%} to {row.total.high:.0%})",
        "alone": lambda row: f"{row.first.value:.0%} ({row.first.low:.0%} to {row.first.high:.0%})",
    }
    return TextTable.of(
        rows,
        columns,
        title="What matters most",
        about=f"These are Sobol indices of the {noun} ({setting}), with 95% intervals. “Alone” is the share of its "
        "variance over plausible games that would disappear if this assumption were known. “In all” adds the effects "
        "that the assumption has together with others.",
        charts=dot_chart("Total Sobol indices", "share of the variance", [Dot(row.factor, row.total) for row in rows]),
    )


def swing_table(rows: Sequence[SwingRow], scale: type[Scale]) -> TextTable:
    """Return the table of how far each card's assumed values can move the win rate or margin."""
    dots = [Dot(_card_name(row), row.swing, faint=row.swing.low <= 0) for row in rows[:_SWINGS_SHOWN]]
    columns: Columns[SwingRow] = {
        "card or rule": _card_name,
        "kind": lambda row: row.group.kind,
        "values": lambda row: row.group.values,
        "swing": lambda row: value_text(row.swing) or ("not measured" if row.met else "not met"),
        "95% interval": lambda row: interval_text(row.swing),
        **cards_column(rows, lambda row: row.swing),
    }
    return TextTable.of(
        rows,
        columns,
        title="Which cards to enter first",
        about=f"The swing, in {scale.points}, is the {scale.noun} with all of a card's assumed values at their easiest "
        "minus that with them at their hardest. It is measured for the cards that matter most, and the rest follow in "
        "rough order.",
        left=2,
        brief=_SWINGS_SHOWN,
        charts=dot_chart("Hardest to easiest", f"points of {scale.noun}", dots),
    )


def _card_name(row: SwingRow) -> str:
    return shortened(row.group.name, 40) + (f" ({row.group.number})" if row.group.number else "")
