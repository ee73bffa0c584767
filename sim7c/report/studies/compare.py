"""Text and charts for a `compare` result."""

from collections.abc import Sequence
from operator import itemgetter

from sim7c.report.studies.model import Dot, Dots, Part, Row, StudyReport, cell_columns, points, points_range, signed
from sim7c.words import counted, digits_for, percent, shortened

_MOST_FINDINGS = 12


def describe(result: Row) -> StudyReport:
    """Return the report for the data of a `CompareResult`."""
    rows = result["differences"]
    many = len(rows) > 1
    findings = [(f"{_name(row, rows)}:", verdict(row, many=many)) for row in rows[:_MOST_FINDINGS]]
    if len(rows) > _MOST_FINDINGS:
        sure = sum(row["detectable"] for row in rows)
        findings = [(f"{sure} of the {len(rows)} comparisons", "show a detectable difference in win rate.")]
    if saved := sorted(
        row["variance_saved"] for row in rows if row["variance_saved"] is not None and not row["identical"]
    ):
        share = saved[len(saved) // 2]
        gain = f", which is as good as playing {1 / (1 - share):.1f} times as many" if 0.1 < share < 0.999 else ""
        findings.append(
            ("Pairing:", f"the shared seeds removed {max(share, 0):.0%} of the variance{' (median)' * many}{gain}.")
        )
    names = cell_columns(rows)
    if any(row["variant"] == row["agent"] for row in rows):
        names = {**names, "agent": itemgetter("agent")}
    if not all(row["variant"] in _cell_words(row).values() for row in rows):
        names = {"change": lambda row: shortened(row["variant"], 60), **names}
    rates = Part(
        title="Win rate",
        about="Both sides play the same game seeds. Differences are in percentage points, with 95% intervals."
        + f" A difference counts as detectable only if it stands after allowing for {len(rows)} comparisons." * many,
        columns={
            **names,
            "before": lambda row: percent(row["win_rate_before"]),
            "after": lambda row: percent(row["win_rate_after"]),
            "difference": lambda row: points(row["difference"], digits_for(row["low"], row["high"])),
            "95% interval": lambda row: points_range(row["low"], row["high"]),
            "detectable": lambda row: "yes" if row["detectable"] else "no",
            "games": lambda row: f"{row['games']:,}",
        },
        rows=rows,
        left=len(names),
        charts=[Dots("Difference in win rate", "percentage points", [_dot(row, rows, "") for row in rows])],
    )
    revived = any(row["revivals_before"] or row["revivals_difference"] for row in rows)
    columns = {**names, "actions": lambda row: _mean(row, "actions")}
    means = Part(
        title="Length and revivals" if revived else "Length",
        about="The change in a game's mean, with its 95% interval. Easier games often last longer.",
        columns=columns | ({"revivals": lambda row: _mean(row, "revivals")} if revived else {}),
        rows=rows,
        left=len(names),
        charts=[
            Dots(f"Difference in {name}", f"{name} in a game", [_dot(row, rows, f"{name}_") for row in rows], "plain")
            for name in ("actions", "revivals")[: 1 + revived]
        ],
    )
    return StudyReport(f"{result['title']}: a comparison", findings, [rates, means])


def verdict(row: Row, *, many: bool) -> str:
    """One comparison in plain words."""
    if row["identical"]:
        return "no difference at all: the two play exactly the same games."
    digits = digits_for(row["low"], row["high"])
    interval = f"95% interval {points_range(row['low'], row['high'])}"
    if row["detectable"]:
        before, after = percent(row["win_rate_before"], digits), percent(row["win_rate_after"], digits)
        way = "easier" if row["difference"] > 0 else "harder"
        said = f"{way} by {abs(row['difference']) * 100:.{digits}f} points, from {before} to {after} ({interval})."
    else:
        allowing = ", allowing for the other comparisons" * (many and not row["low"] <= 0 <= row["high"])
        said = (
            f"no detectable difference in win rate{allowing} ({points(row['difference'], digits)} points, {interval})."
        )
    if row["actions_detectable"]:
        gap = row["actions_difference"]
        said += f" Games are {abs(gap):.{1 + (abs(gap) < 0.1)}f} actions {'longer' if gap > 0 else 'shorter'}."
    if row["revivals_detectable"]:
        gap = row["revivals_difference"]
        said += f" A game uses {abs(gap):.2f} {'more' if gap > 0 else 'fewer'} revivals."
    return said


def _cell_words(row: Row) -> dict[str, str]:
    return {"players": counted(row["players"], "player"), "mode": row["mode"], "agent": row["agent"]}


def _name(row: Row, rows: Sequence[Row], *, short: bool = False) -> str:
    variant = shortened(row["variant"], 120)
    if row["baseline"] != "unchanged" and not short:
        variant += f" against {row['baseline']}"
    cell = _cell_words(row)
    told = [text for name, text in cell.items() if text != row["variant"] and len({one[name] for one in rows}) > 1]
    if short and told and len({one["variant"] for one in rows}) == 1:
        return ", ".join(told)
    return ", ".join([variant, *told])


def _dot(row: Row, rows: Sequence[Row], prefix: str) -> Dot:
    value, low, high, detectable = (row[prefix + name] for name in ("difference", "low", "high", "detectable"))
    return Dot(_name(row, rows, short=True), value, low, high, faint=not detectable)


def _mean(row: Row, name: str) -> str:
    digits = digits_for(row[f"{name}_low"] / 100, row[f"{name}_high"] / 100)
    value, low, high = (signed(row[f"{name}_{part}"], digits) for part in ("difference", "low", "high"))
    return f"{value} ({low} to {high})"
