"""The table, the charts and the phrases in which `verify` and `tune` show a designer's balance targets."""

from collections.abc import Sequence

from sim7c.report import Chart, Columns, Dot, TextTable, cell_name, dot_chart
from sim7c.stats import Estimate
from sim7c.studies.tune.figures import Figure, GoalRow, LossShare, StallRate
from sim7c.studies.tune.way_goals import WayGap
from sim7c.words import joined, percent, shortened

_MOST_LISTED = 8


def figure_text(figure: str, value: float | None) -> str:
    """Format a value of the quantity that `figure` names, such as "win rate". None gives an empty text."""
    if value is None:
        return ""
    if figure == WayGap.name:
        return f"{100 * value:.1f} points"
    if figure in (Figure.name, StallRate.name, LossShare.name):
        return percent(value)
    return f"{value:.{ {'cards': 0, 'uses': 2}.get(figure, 1) }f}"


def goal_name(row: GoalRow, rows: Sequence[GoalRow]) -> str:
    """Return a balance target in quotes, followed by its player count, mode and agent if `rows` cover several."""
    return f'"{row.goal}" ({cell})' if (cell := cell_name(row.cell, rows)) else f'"{row.goal}"'


def listed(chosen: Sequence[GoalRow], rows: Sequence[GoalRow]) -> str:
    """List the `chosen` balance targets in words, each with its measured value or the cards that break it."""
    phrases = [
        f"{goal_name(row, rows)} is broken by {joined(row.cards)}"
        if row.cards
        else f"{goal_name(row, rows)} has {figure_text(row.figure, row.value.value)}"
        for row in chosen[:_MOST_LISTED]
    ]
    return "; ".join([*phrases, f"and {len(chosen) - _MOST_LISTED} more"] if len(chosen) > _MOST_LISTED else phrases)


def goals_table(title: str, about: str, rows: Sequence[GoalRow], before: Sequence[Estimate] = ()) -> TextTable:
    """Return the table of balance targets, with a chart for each kind of quantity.

    `before` has each row's measured value before any edits.
    """
    earlier = {id(row): estimate for row, estimate in zip(rows, before, strict=False) if estimate.known}
    several_cells = len({row.cell for row in rows}) > 1
    columns: Columns[GoalRow] = {
        "goal": lambda row: shortened(row.goal, 48),
        **({"cell": lambda row: cell_name(row.cell, rows)} if several_cells else {}),
        "met": lambda row: "yes" if row.met else "no",
        **(
            {"before": lambda row: figure_text(row.figure, earlier[id(row)].value) if id(row) in earlier else ""}
            if before
            else {}
        ),
        "figure": lambda row: figure_text(row.figure, row.value.value),
        "95% interval": _interval_text,
    }
    kinds = dict.fromkeys(row.figure for row in rows if row.cards is None)
    charts = [chart for kind in kinds for chart in _chart(kind, rows, earlier)]
    return TextTable.of(rows, columns, title=title, about=about, left=3 if several_cells else 2, charts=charts)


def _interval_text(row: GoalRow) -> str:
    ends = (figure_text(row.figure, end) for end in (row.value.low, row.value.high))
    return " to ".join(ends) if row.cards is None else ""


def _chart(figure: str, rows: Sequence[GoalRow], earlier: dict[int, Estimate]) -> list[Chart]:
    """Chart the targets about one kind of quantity. `earlier` has the values before the edits, by each row's `id`."""
    dots, own = [], [row for row in rows if row.figure == figure]
    ends = [
        end for row in own for shown in (row.value, earlier.get(id(row), row.value)) for end in (shown.low, shown.high)
    ]
    for row in own:
        # Collect the values that the chart must span. A target range with an open end is shaded as far as the chart
        # goes.
        extent = [0, *ends, *(end for end in (row.target_low, row.target_high) if end is not None)]
        band = (
            min(extent) if row.target_low is None else row.target_low,
            max(extent) if row.target_high is None else row.target_high,
        )
        name = goal_name(row, own) if len({other.goal for other in own}) > 1 else cell_name(row.cell, rows)
        if id(row) in earlier:
            dots.append(Dot(f"{name} before".strip(), earlier[id(row)], faint=True, band=band))
        dots.append(Dot(f"{name} after".strip() if earlier else name or figure, row.value, band=band))
    return dot_chart(figure.capitalize(), figure, dots)
