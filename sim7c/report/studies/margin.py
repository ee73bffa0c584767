"""Text and charts for a `margin` result, and the words for a margin wherever one is shown."""

import math
from collections.abc import Sequence

from sim7c.report.studies.model import (
    Columns,
    Curves,
    Dot,
    Part,
    Row,
    StudyReport,
    by_cell,
    cell_columns,
    cell_key,
    cell_name,
    signed,
)
from sim7c.words import counted, percent

ABOUT = (
    "The margin is the strain at which half of the games are won: the cards that could be discarded, for every 100 "
    "drawn, before half of the parties die. If it is negative, that many would have to be given back. It sees only the "
    "deck, so the win rate and the other losses (to doom or by elimination) stand beside it."
)
_MOST_FINDINGS = 12


def describe(result: Row) -> StudyReport:
    """Return the report for the data of a `MarginResult`."""
    rows = result["cells"]
    findings = [(f"{cell_name(row, rows) or result['title']}:", verdict(row)) for row in rows[:_MOST_FINDINGS]]
    names = cell_columns(rows)
    part = Part(
        title="Margins",
        about=ABOUT,
        columns={**names, **COLUMNS},
        rows=rows,
        left=len(names),
        charts=[_curves(rows, result["curve"])],
    )
    return StudyReport(f"{result['title']}: the margin", findings, [part])


def verdict(row: Row) -> str:
    """Return a cell's margin in plain words, beside its win rate and its other losses."""
    if row["reason"]:
        return f"there is no margin, because {row['reason']}. {beside(row)}"
    return f"{in_cards(row['cards'])}, {in_points(row)}. {beside(row)}"


def beside(row: Row) -> str:
    """Return a sentence on what a cell's margin does not show."""
    played = f"At its own strain of {row['strain']}" if row["strain"] else "As it is"
    other = f"{percent(row['other_losses'])} are" if row["other_losses"] else "none is"
    stalled = f" {percent(row['stalled_share'])} stall." if row["stalled_share"] else ""
    return f"{played}, {percent(row['win_rate'])} of games are won, and {other} lost to doom or elimination.{stalled}"


def in_points(row: Row) -> str:
    """Return a cell's margin with its interval, as part of a sentence."""
    return f"a margin of {margin_text(row['margin'])} (95% interval {margin_range(row['low'], row['high'])})"


def in_cards(cards: float) -> str:
    """Return a margin as `about 58 cards to spare` or `about 12 cards short`."""
    if not round(cards):
        return "about even, with no card to spare"
    return f"about {counted(abs(round(cards)), 'card')} {'to spare' if cards > 0 else 'short'}"


def margin_text(margin: float | None) -> str:
    """Format a margin, or a difference of margins, in points."""
    return "none" if margin is None else signed(round(margin, 1))


def margin_range(low: float | None, high: float | None) -> str:
    """Format an interval in points of margin."""
    if low is None or high is None:
        return ""
    digits = 1 if high - low >= 0.4 or high == low else 2
    return f"{signed(round(low, digits), digits)} to {signed(round(high, digits), digits)}"


def cards_text(cards: float | None) -> str:
    """Format a number of cards with its sign."""
    return "" if cards is None else signed(round(cards, digits := int(abs(cards) < 10)), digits)


COLUMNS: Columns = {
    "margin": lambda row: margin_text(row["margin"]),
    "95% interval": lambda row: margin_range(row["low"], row["high"]),
    "in cards": lambda row: cards_text(row["cards"]),
    "win rate": lambda row: percent(row["win_rate"]),
    "other losses": lambda row: percent(row["other_losses"]),
}


def _curves(cells: Sequence[Row], points: Sequence[Row]) -> Curves:
    ticks, curves = sorted({row["strain"] for row in points}), by_cell(points)
    lines = {}
    for cell in cells:
        dots = {row["strain"]: Dot("", row["win_rate"], row["low"], row["high"]) for row in curves[cell_key(cell)]}
        lines[cell_name(cell, cells)] = [dots.get(tick, Dot("", math.nan, math.nan, math.nan)) for tick in ticks]
    found = [row for row in cells if not row["reason"]]
    marks = [Dot("margin" * (row is found[0]), row["margin"], row["low"], row["high"]) for row in found]
    axis = "strain: cards discarded for every 100 drawn"
    return Curves("Win rate against strain", axis, ticks, lines, cells[0]["strain"], marks=marks)
