"""Text and charts for goals: the result of `verify`, and that part of a tuning."""

from collections.abc import Sequence

from sim7c.report import Columns
from sim7c.report.document import Dot, Dots, Part, Row, StudyReport, cell_name
from sim7c.words import counted, joined, percent, shortened

_SHARES = ("win rate", "stall rate", "share of losses")
_MOST_NAMED = 8


def describe(result: Row) -> StudyReport:
    """Return the report for the data of a `VerifyResult`."""
    rows = result["goals"]
    failed = [row for row in rows if not row["met"]]
    if failed:
        findings = [(f"Not met: {len(failed)} of {counted(len(rows), 'figure')}.", f"{listed(failed, rows)}.")]
    else:
        findings = [("Every check is met.", f"That is {counted(len(rows), 'figure')} in all.")]
    if close := [row for row in rows if row["close"]]:
        findings.append(("A close call:", f"{listed(close, rows)}. Another --seed may judge otherwise; add --games."))
    about = "A check is met if its figure lies within the target."
    return StudyReport(f"{result['title']}: its checks", findings, [goals_part("Checks", about, rows)])


def figure_text(figure: str, value: float | None) -> str:
    """Format a value of this kind of figure."""
    if value is None:
        return ""
    if figure in _SHARES:
        return percent(min(max(value, 0), 1))
    return f"{value:.0f}" if figure == "cards" else f"{value:.{1 + (figure == 'uses')}f}"


def name_of(row: Row, rows: Sequence[Row]) -> str:
    """Return a goal's words, with its cell if the goals cover several."""
    cell = cell_name(row, rows)
    return f'"{row["goal"]}"' + f" ({cell})" * bool(cell)


def listed(chosen: Sequence[Row], rows: Sequence[Row]) -> str:
    """Return some goals in words, each with its figure."""
    named = [
        f"{name_of(row, rows)} "
        + (
            f"is broken by {joined(row['cards'])}"
            if row.get("cards")
            else f"has {figure_text(row['figure'], row['value'])}"
        )
        for row in chosen[:_MOST_NAMED]
    ]
    return "; ".join(named + [f"and {len(chosen) - _MOST_NAMED} more"] * (len(chosen) > _MOST_NAMED))


def goals_part(title: str, about: str, rows: Sequence[Row], *, edited: bool = False) -> Part:
    """Return the table of goals, and a chart for each kind of figure. `edited` adds the figures before the edits."""
    heads: Columns = {"goal": lambda row: shortened(row["goal"], 48)}
    if any(cell_name(row, rows) for row in rows):
        heads = {**heads, "cell": lambda row: cell_name(row, rows)}
    heads = {**heads, "met": lambda row: "yes" if row["met"] else "no"}
    before: Columns = {"before": lambda row: figure_text(row["figure"], row["before"])} if edited else {}
    figures: Columns = {"figure": lambda row: figure_text(row["figure"], row["value"]), "95% interval": _interval}
    kinds = dict.fromkeys(row["figure"] for row in rows if row["figure"] != "cards")
    charts = [_chart(kind, rows, edited=edited) for kind in kinds]
    columns = {**heads, **before, **figures}
    return Part(title=title, about=about, columns=columns, rows=rows, left=len(heads), charts=charts)


def _interval(row: Row) -> str:
    ends = (figure_text(row["figure"], row[end]) for end in ("low", "high"))
    return "" if row["figure"] == "cards" else " to ".join(ends)


def _chart(kind: str, rows: Sequence[Row], *, edited: bool) -> Dots:
    dots, own = [], [row for row in rows if row["figure"] == kind]
    ends = [row[key] for row in own for key in ("low", "high", "before_low", "before_high") if row.get(key) is not None]
    for row in own:
        low, high = row["target_low"], row["target_high"]
        band = min([0, *ends, high]) if low is None else low, max([*ends, low]) if high is None else high
        name = row["goal"] if kind in ("worth", "uses") else cell_name(row, rows)
        if kind == "share of losses" and len({one["goal"] for one in own}) > 1:
            name = name_of(row, own)
        if edited:
            figures = row["before"], row["before_low"], row["before_high"]
            dots.append(Dot(f"{name} before".strip(), *figures, faint=True, band=band))
        dots.append(Dot((name + " after" * edited).strip() or kind, row["value"], row["low"], row["high"], band=band))
    return Dots(kind.capitalize(), kind, dots, "percent" if kind in _SHARES else "plain")
