"""Text and charts for a `sweep` result."""

import math
from operator import itemgetter

from sim7c.report import Chart, Columns
from sim7c.report.document import (
    RATE_COLUMNS,
    Curves,
    Dot,
    Heat,
    Part,
    Row,
    StudyReport,
    by_cell,
    cell_columns,
    cell_name,
)
from sim7c.report.studies.scales import MARGINS, Units, suggestion, units_of
from sim7c.studies.difficulty import margin_wording as margin

_SEEDS = "Every point plays the same game seeds, so a curve is smoother than its 95% intervals suggest."
_DIFFERENCES: Columns = {
    "difference": lambda row: "baseline" if row["baseline"] else MARGINS.difference(row["difference"]),
    "as cards": lambda row: "" if row["baseline"] else margin.cards_text(row["difference_cards"]),
}


def describe(result: Row) -> StudyReport:
    """Return the report for the data of a `SweepResult`."""
    rows, axes, units = result["points"], result["axes"], units_of(result)
    names = [axis["name"] for axis in axes]
    firsts = [own[0] for own in by_cell(rows).values()]
    cells = {cell_name(own[0], firsts): own for own in by_cell(rows).values()}
    heads: Columns = {**cell_columns(rows), **{name: itemgetter(name) for name in names}}
    part = Part(
        title=f"{units.noun.capitalize()}s",
        about=f"{margin.ABOUT} {_SEEDS}" if units is MARGINS else _SEEDS,
        columns={**heads, **margin.COLUMNS, **_DIFFERENCES} if units is MARGINS else {**heads, **RATE_COLUMNS},
        rows=[row for own in cells.values() for row in own],
        left=len(heads),
        brief=200,
        charts=_charts(cells, axes, units) if any(row[units.key] is not None for row in rows) else [],
    )
    findings = [(f"{name or units.noun.capitalize()}:", _extremes(own, names, units)) for name, own in cells.items()]
    if units is not MARGINS:
        findings += suggestion(sorted(row["win_rate"] for row in own)[len(own) // 2] for own in cells.values())
    return StudyReport(f"{result['title']}: a sweep", findings, [part])


def _charts(cells: dict[str, list[Row]], axes: list[Row], units: Units) -> list[Chart]:
    def dot(row: Row) -> Dot:
        known = row[units.key] is not None
        return Dot("", row[units.key], row["low"], row["high"]) if known else Dot("", math.nan, math.nan, math.nan)

    title, names, ticks = units.noun.capitalize(), [axis["name"] for axis in axes], [axis["values"] for axis in axes]
    if len(axes) == 1:
        lines = {name: list(map(dot, own)) for name, own in cells.items()}
        return [Curves(title, names[0], ticks[0], lines, axes[0]["present"], units.noun)]
    height = len(ticks[1])
    grids = {name: [[dot(row).value for row in own[y::height]] for y in range(height)] for name, own in cells.items()}
    return [Heat(f"{title}{', ' * bool(name)}{name}", names, ticks, grid, units.noun) for name, grid in grids.items()]


def _extremes(rows: list[Row], names: list[str], units: Units) -> str:
    known = [row for row in rows if row[units.key] is not None]
    unknown = [row for row in rows if row[units.key] is None]
    none = "".join(f" At {_point(row, names)} there is no margin, because {row['reason']}." for row in unknown[:1])
    none += f" {len(unknown):,} of the {len(rows):,} points have none." * (len(unknown) > 1)
    if not known:
        return f"no point has one.{none}"
    hardest, easiest = (pick(known, key=itemgetter(units.key)) for pick in (min, max))
    if hardest["high"] >= easiest["low"]:
        return f"all lie within {units.values(hardest['low'], easiest['high'])}, and no two intervals are apart.{none}"
    ends = [f"{units.value(row[units.key])} at {_point(row, names)}" for row in (hardest, easiest)]
    return f"from {ends[0]} to {ends[1]}.{none}"


def _point(row: Row, names: list[str]) -> str:
    return " and ".join(f"{name} {row[name]}" if name.endswith("+=") else f"{name} = {row[name]}" for name in names)
