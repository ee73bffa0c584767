"""Text and a chart for the changes between two versions."""

from collections.abc import Sequence

from sim7c.report.document import Dot, Dots, Part, Row
from sim7c.report.studies.scales import Units
from sim7c.words import counted, joined, shortened, value_text

_NAMED, _BRIEF = 3, 24


def finding(rows: Sequence[Row], whole: float | None, units: Units) -> str:
    """Return the changes that matter most, in words."""
    measured = _largest_first([row for row in rows if row["difference"] is not None])
    if not measured:
        return f"{counted(len(rows), 'change')}. They are too many to play one by one, or none can be played by itself."
    sure = [row for row in measured if not row["low"] <= 0 <= row["high"]][:_NAMED]
    named = joined([f"{row['path']} ({units.difference(row['difference'])})" for row in sure])
    said = f"{counted(len(rows), 'change')}. " + (f"Most comes from {named}." if sure else "None surely matters alone.")
    if whole is not None and len(rows) > 1:
        rest = units.difference(round(whole - sum(row["difference"] for row in measured), 9))
        said += f" Of the difference, {rest} is left to luck and to what the changes do only together."
    return said


def part(title: str, rows: Sequence[Row], units: Units) -> Part:
    """Return the table of changes."""
    rows = _largest_first(rows)
    dots = [
        Dot(row["path"], row["difference"], row["low"], row["high"], faint=row["low"] <= 0 <= row["high"])
        for row in rows
        if row["difference"] is not None
    ]
    return Part(
        title=title,
        about=f"A change's part, in points of {units.noun}, is the mean of making it alone in the first version and of "
        "making it last in the second. One with no figure could not be played by itself.",
        columns={
            "path": lambda row: row["path"],
            "change": _change,
            "where": lambda row: row["source"],
            "part": lambda row: units.difference(row["difference"]),
            "95% interval": lambda row: units.differences(row["low"], row["high"]),
        },
        rows=rows,
        left=3,
        brief=_BRIEF,
        charts=[Dots("Each change's part", f"points of {units.noun}", dots, units.dots)] * bool(dots),
    )


def _change(row: Row) -> str:
    if row["before"] is None or row["after"] is None:
        return str(row["change"])
    return f"{shortened(value_text(row['before']), 30)} to {shortened(value_text(row['after']), 30)}"


def _largest_first(rows: Sequence[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: -abs(row["difference"] or 0))
