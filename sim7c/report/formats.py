"""Formats estimates and their confidence intervals as text, and defines columns and layouts that results share."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from sim7c.report.document import Columns, Document, Finding, ShadedRate, TextTable
from sim7c.report.rows import CellRow, grouped
from sim7c.runner import CellKey
from sim7c.stats import Estimate, Unit
from sim7c.words import counted, digits_for, percent, percent_range

R = TypeVar("R")
C = TypeVar("C", bound=CellRow)


def signed(value: float | None, digits: int = 1) -> str:
    """Format a number with its sign, as `+3.2`, `-0.4` or `0`. None gives an empty text."""
    return "" if value is None else f"{value:+.{digits}f}" if round(value, digits) else "0"


def cards_text(cards: float | None) -> str:
    """Format a number of cards with its sign, and with a decimal only if it is below 10."""
    return "" if cards is None else signed(cards, 1 if abs(cards) < 10 else 0)


def value_text(estimate: Estimate) -> str:
    """Format an estimate's value: a rate as `47.3%`, and anything else as a signed number such as `+3.2`.

    A difference between two rates is given in percentage points.
    """
    if not estimate.known:
        return "none" if estimate.reason else ""
    if estimate.unit is Unit.RATE:
        return percent(estimate.value, digits_for(estimate.low, estimate.high) if estimate.half_width else 1)
    return _signed_figures(estimate)[0]


def interval_text(estimate: Estimate) -> str:
    """Format an estimate's interval, as `46.3–48.3%` or `+1.2 to +3.4`. An unknown estimate gives an empty text."""
    if not estimate.known or estimate.unit is Unit.RATE:
        return percent_range(estimate.low, estimate.high) if estimate.known else ""
    _, low, high = _signed_figures(estimate)
    return f"{low} to {high}"


def with_interval(estimate: Estimate) -> str:
    """Format a known estimate with its interval in brackets, as `+2.3 (+1.2 to +3.4)`."""
    return f"{value_text(estimate)} ({interval_text(estimate)})"


def _signed_figures(estimate: Estimate) -> list[str]:
    """Format an estimate's value and the two ends of its interval, with more decimals if the interval is narrow."""
    factor = 100 if estimate.unit is Unit.RATE_DIFFERENCE else 1
    value, low, high = factor * estimate.value, factor * estimate.low, factor * estimate.high
    digits = digits_for(low / 100, high / 100) if low < high else 1
    return [signed(number, digits) for number in (value, low, high)]


def shaded(rate: Estimate) -> ShadedRate:
    """Return a rate as a table entry that an HTML page colours by its size, with its confidence interval beneath it."""
    entry = ShadedRate(value_text(rate))
    entry.rate, entry.interval = rate.value, interval_text(rate)
    return entry


def estimate_columns(heading: str, estimate: Callable[[R], Estimate]) -> Columns[R]:
    """Return two table columns, for an estimate and its 95% interval. `estimate` gets the estimate from a row."""
    return {heading: lambda row: value_text(estimate(row)), "95% interval": lambda row: interval_text(estimate(row))}


def cards_column(rows: Iterable[R], estimate: Callable[[R], Estimate]) -> Columns[R]:
    """Return a table column that shows each row's margin as the number of cards that a party has to spare.

    A margin measures how much harder a curse could be before half of the games are lost. If no row's estimate has an
    equivalent in cards, the result has no column.
    """
    has_cards = any(estimate(row).cards is not None for row in rows)
    return {"in cards": lambda row: cards_text(estimate(row).cards)} if has_cards else {}


def cell_columns(rows: Sequence[C]) -> Columns[C]:
    """Return the table columns for each row's player count, game mode and agent.

    The agent column is left out if all the rows have the same agent.
    """
    columns: Columns[C] = {"players": lambda row: row.cell.players, "mode": lambda row: row.cell.mode}
    return {**columns, "agent": lambda row: row.cell.agent} if len({row.cell.agent for row in rows}) > 1 else columns


def by_cell(rows: Iterable[C]) -> dict[CellKey, list[C]]:
    """Group result rows by their cell, which is the combination of curse, player count, game mode and agent."""
    return dict(grouped(rows, lambda row: row.cell))


def cell_name(cell: CellKey, among: Iterable[CellRow | CellKey]) -> str:
    """Return a label such as `2 players, easy` for a cell (a curse at one player count, game mode and agent).

    The label names only the properties that vary between the rows or cells in `among`.
    """
    cells = {entry.cell if isinstance(entry, CellRow) else entry for entry in among}
    labels = cell_labels(cell).items()
    return ", ".join(label for name, label in labels if len({getattr(other, name) for other in cells}) > 1)


def cell_labels(cell: CellKey) -> dict[str, str]:
    """Return the words for a cell's `players`, `mode` and `agent`, such as `2 players`, `easy` and `steady`."""
    return {"players": counted(cell.players, "player"), "mode": cell.mode, "agent": cell.agent}


def cell_by_cell(title: str, parts: Mapping[CellKey, Iterable[Finding | TextTable]]) -> Document:
    """Return a report that has the given findings and tables for each cell (player count, mode and agent).

    Empty tables are left out. If there are several cells, each title and each finding is labelled with its cell.
    """
    findings, tables = [], []
    for cell, own_parts in parts.items():
        label = f" ({name})" if (name := cell_name(cell, parts)) else ""
        for part in own_parts:
            if isinstance(part, Finding):
                topic, _, verdict = part.lead.partition(":")
                findings.append(Finding(f"{topic}{label}:{verdict}", part.rest))
            elif part.rows:
                charts = [replace(chart, title=chart.title + label) for chart in part.charts]
                tables.append(replace(part, title=part.title + label, charts=charts))
    return Document(title, findings, tables)
