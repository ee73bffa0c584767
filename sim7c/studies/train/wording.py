"""Text and charts for a `train` result."""

from collections.abc import Iterator
from operator import itemgetter

from sim7c.report.document import (
    Curves,
    Dot,
    Dots,
    Part,
    Row,
    StudyReport,
    cell_name,
    gain_columns,
    points,
    points_range,
)
from sim7c.words import counted, percent


def describe(result: Row) -> StudyReport:
    """Return the report for the data of a `TrainResult`."""
    rows, history = result["differences"], result["generations"]
    dots = [
        Dot(_name(row, rows), row["difference"], row["low"], row["high"], faint=row["low"] <= 0 <= row["high"])
        for row in rows
    ]
    gains = Part(
        title="Gain on fresh seeds",
        about="The trained agent and the one it started from play the same games, none of which was used in training. "
        "Gains are in percentage points, with 95% intervals.",
        columns={
            **{name: itemgetter(name) for name in ("curse", "players", "mode")},
            "trained on": lambda row: "no" if row["held_out"] else "yes",
            "added strain": lambda row: f"{row['added_strain']:+}",
            "before": lambda row: percent(row["win_rate_before"]),
            "after": lambda row: percent(row["win_rate_after"]),
            **gain_columns("difference"),
            "games": lambda row: f"{row['games']:,}",
        },
        rows=rows,
        left=4,
        charts=[Dots("Gain in win rate", "percentage points", dots)],
    )
    course = {
        "candidates: mean, worst and best": [Dot("", row["win_rate"], row["worst"], row["best"]) for row in history]
    }
    weights = Part(
        title="Weights",
        about="A weight that has little effect drifts, so a change is no proof that it matters.",
        columns={
            "weight": itemgetter("weight"),
            "before": lambda row: f"{row['before']:g}",
            "after": lambda row: f"{row['after']:g}",
        },
        rows=result["weights"],
        charts=[Curves("During training", "generation", [row["generation"] for row in history], course, None)],
    )
    return StudyReport(f"{result['title']}: a training", list(_findings(result)), [weights, gains])


def _name(row: Row, rows: list[Row]) -> str:
    return ", ".join(filter(None, [row["curse"], cell_name(row, rows)])) + " (held out)" * bool(row["held_out"])


def _findings(result: Row) -> Iterator[tuple[str, str]]:
    rows, history = result["differences"], result["generations"]
    for lead, gain, held_out in (
        ("Where it was trained:", result["gain"], False),
        ("Held out:", result["held_out_gain"], True),
    ):
        if gain:
            yield lead, _verdict(gain, rows[0]["agent"], sum(row["held_out"] == held_out for row in rows))
    if any(row["added_strain"] for row in rows):
        yield "At break-even:", "these win rates are with the strain added at which the starting agent wins half."
    if not result["improved"]:
        sizes = f"{counted(len(history), 'generation')} fitted {counted(len(result['weights']), 'weight')}"
        yield "To gain more,", f"try more --generations, a larger --batch or fewer --weights; {sizes}."


def _verdict(gain: Row, agent: str, cells: int) -> str:
    interval = f"95% interval {points_range(gain['low'], gain['high'])}" + f", mean of {cells} cells" * (cells > 1)
    if gain["low"] <= 0 <= gain["high"]:
        return f"no detectable gain over {agent} ({points(gain['difference'])} points, {interval})."
    way = "more" if gain["difference"] > 0 else "less"
    return f"it wins {abs(gain['difference']) * 100:.1f} points {way} than {agent} ({interval})."
