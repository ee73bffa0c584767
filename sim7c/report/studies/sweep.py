"""Text and charts for a `sweep` result."""

from operator import itemgetter

from sim7c.report.studies.model import (
    RATE_COLUMNS,
    Chart,
    Columns,
    Curves,
    Dot,
    Heat,
    Part,
    Row,
    StudyReport,
    cell_columns,
    cell_name,
)
from sim7c.words import percent, percent_range


def describe(result: Row) -> StudyReport:
    """Return the report for the data of a `SweepResult`."""
    rows, axes = result["points"], result["axes"]
    names = [axis["name"] for axis in axes]
    by_cell: dict[tuple[object, ...], list[Row]] = {}
    for row in rows:
        by_cell.setdefault((row["players"], row["mode"], row["agent"]), []).append(row)
    firsts = [own[0] for own in by_cell.values()]
    cells = {cell_name(own[0], firsts): own for own in by_cell.values()}
    charts: list[Chart]
    if len(axes) == 1:
        lines = {
            name: [Dot("", row["win_rate"], row["low"], row["high"]) for row in own] for name, own in cells.items()
        }
        charts = [Curves("Win rate", names[0], axes[0]["values"], lines, axes[0]["present"])]
    else:
        ticks, height = [axis["values"] for axis in axes], len(axes[1]["values"])
        grids = {
            name: [[row["win_rate"] for row in own[y::height]] for y in range(height)] for name, own in cells.items()
        }
        charts = [Heat(f"Win rate{', ' * bool(name)}{name}", names, ticks, grid) for name, grid in grids.items()]
    heads: Columns = {**cell_columns(rows), **{name: itemgetter(name) for name in names}}
    part = Part(
        title="Win rates",
        about="Every point plays the same game seeds, so a curve is smoother than its 95% intervals suggest.",
        columns={**heads, **RATE_COLUMNS},
        rows=[row for own in cells.values() for row in own],
        left=len(heads),
        brief=200,
        charts=charts,
    )
    findings = [(f"{name or 'Win rate'}:", _extremes(own, names)) for name, own in cells.items()]
    return StudyReport(f"{result['title']}: a sweep", findings, [part])


def _extremes(rows: list[Row], names: list[str]) -> str:
    hardest, easiest = (pick(rows, key=lambda row: row["win_rate"]) for pick in (min, max))
    if hardest["high"] >= easiest["low"]:
        return f"all lie within {percent_range(hardest['low'], easiest['high'])}, and no two intervals are apart."
    return f"from {_point(hardest, names)} to {_point(easiest, names)}."


def _point(row: Row, names: list[str]) -> str:
    values = [f"{name} {row[name]}" if name.endswith("+=") else f"{name} = {row[name]}" for name in names]
    return f"{percent(row['win_rate'])} at {' and '.join(values)}"
