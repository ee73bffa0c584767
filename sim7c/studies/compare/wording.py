"""Text and charts for a `compare` result."""

from collections.abc import Iterator, Sequence
from operator import itemgetter

from sim7c.report import Columns
from sim7c.report.document import (
    Dot,
    Dots,
    Part,
    Row,
    StudyReport,
    cell_columns,
    cell_key,
    cell_name,
    points,
    points_range,
    signed,
)
from sim7c.report.studies.scales import MARGINS, suggestion, units_of
from sim7c.studies.compare import breakdown_wording as breakdown
from sim7c.studies.difficulty.margin_wording import cards_text, margin_range, margin_text
from sim7c.words import counted, digits_for, percent, shortened

_MOST_FINDINGS = 12
_AGENT_ERROR = (
    " This is the agent's error, and says nothing of the change: the side that did worse had every option of the other."
)
_REPLANNED = " The agent plans another way over the map, so part of the difference may come from that choice."
_RATES = ("win_rate_before", "win_rate_after")


def describe(result: Row) -> StudyReport:
    """Return the report for the data of a `CompareResult`."""
    rows, units = result["differences"], units_of(result)
    findings = [(f"{_name(row, rows)}:", row["verdict"]) for row in rows[:_MOST_FINDINGS]]
    if len(rows) > _MOST_FINDINGS:
        sure = sum(row["detectable"] for row in rows)
        findings = [(f"{sure} of the {len(rows)} comparisons", f"show a detectable difference in {units.noun}.")]
    names = cell_columns(rows)
    if any(row["variant"] == row["agent"] for row in rows):
        names = {**names, "agent": itemgetter("agent")}
    if not all(row["variant"] in _cell_words(row).values() for row in rows):
        names = {"change": lambda row: shortened(row["variant"], 60), **names}
    if units is MARGINS:
        parts = _margin_parts(rows, names)
    else:
        parts = _rate_parts(rows, names)
        findings += [*_pairing(rows), *suggestion(row[key] for row in rows for key in _RATES)]
    for row in rows:
        if changes := [one for one in result.get("changes", ()) if cell_key(one) == cell_key(row)]:
            suffix = f" ({name})" if (name := cell_name(row, rows)) else ""
            findings.append((f"What changed{suffix}:", breakdown.finding(changes, row["difference"], units)))
            parts.append(breakdown.part(f"What changed{suffix}", changes, units))
    return StudyReport(f"{result['title']}: a comparison", findings, parts)


def _pairing(rows: Sequence[Row]) -> Iterator[tuple[str, str]]:
    saved = sorted(row["variance_saved"] for row in rows if row["variance_saved"] is not None and not row["identical"])
    if saved:
        share, median = saved[len(saved) // 2], " (median)" * (len(rows) > 1)
        gain = f", which is as good as playing {1 / (1 - share):.1f} times as many" if 0.1 < share < 0.999 else ""
        yield "Pairing:", f"the shared seeds removed {max(share, 0):.0%} of the variance{median}{gain}."


def _allowing(rows: Sequence[Row]) -> str:
    text = f" A difference counts as detectable only if it stands after allowing for {len(rows)} comparisons."
    return text * (len(rows) > 1)


def _margin_parts(rows: Sequence[Row], names: Columns) -> list[Part]:
    dots = [_dot(row, rows, "") for row in rows if row["difference"] is not None]
    margins = Part(
        title="Margin",
        about="Both sides play the same game seeds, starting at the strain where the baseline wins half of them. "
        "Differences are in points of margin with 95% intervals, and in cards a game." + _allowing(rows),
        columns={
            **names,
            "before": lambda row: margin_text(row["margin_before"]),
            "after": lambda row: margin_text(row["margin_after"]),
            "difference": lambda row: MARGINS.difference(row["difference"]),
            "95% interval": lambda row: margin_range(row["low"], row["high"]),
            "in cards": lambda row: cards_text(row["difference_cards"]),
            "detectable": lambda row: "" if row["difference"] is None else "yes" if row["detectable"] else "no",
        },
        rows=rows,
        left=len(names),
        charts=[Dots("Difference in margin", "points of margin", dots, "plain")] * bool(dots),
    )
    beside = Part(
        title="With no added strain",
        about="The margin sees only the deck. Other losses are those to doom or by elimination.",
        columns={
            **names,
            "win rate": lambda row: f"{percent(row['win_rate_before'])} to {percent(row['win_rate_after'])}",
            "other losses": lambda row: (
                f"{percent(row['other_losses_before'])} to {percent(row['other_losses_after'])}"
            ),
        },
        rows=rows,
        left=len(names),
    )
    return [margins, beside]


def _rate_parts(rows: Sequence[Row], names: Columns) -> list[Part]:
    rates = Part(
        title="Win rate",
        about="Both sides play the same game seeds. Differences are in percentage points, with 95% intervals."
        + _allowing(rows),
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
    return [rates, means]


def verdict(row: Row, *, many: bool) -> str:
    """Return one comparison in plain words."""
    if row["identical"]:
        return "no difference at all: the two play exactly the same games."
    said = _margin_verdict(row, many=many) if "margin_before" in row else _rate_verdict(row, many=many)
    changed = row["variant"] not in _cell_words(row).values()
    return said + _AGENT_ERROR * bool(row["agent_error"]) + _REPLANNED * bool(changed and row["replanned"])


def _rate_verdict(row: Row, *, many: bool) -> str:
    digits = digits_for(row["low"], row["high"])
    interval = f"95% interval {points_range(row['low'], row['high'])}"
    if row["detectable"]:
        before, after = percent(row["win_rate_before"], digits), percent(row["win_rate_after"], digits)
        way = "easier" if row["difference"] > 0 else "harder"
        said = f"{way} by {abs(row['difference']) * 100:.{digits}f} points, from {before} to {after} ({interval})."
    else:
        allowing = _despite_its_interval(row, many=many)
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


def _despite_its_interval(row: Row, *, many: bool) -> str:
    return ", allowing for the other comparisons" * (many and not row["low"] <= 0 <= row["high"])


def _margin_verdict(row: Row, *, many: bool) -> str:
    rates = f"The win rate goes from {percent(row['win_rate_before'])} to {percent(row['win_rate_after'])}."
    for side, whose in (("before", "the baseline"), ("after", "it")):
        if row[f"reason_{side}"]:
            return f"{whose} has no margin, because {row[f'reason_{side}']}. {rates}"
    interval = f"95% interval {margin_range(row['low'], row['high'])}"
    if not row["detectable"]:
        found = f"{margin_text(row['difference'])} points, {interval}"
        return f"no detectable difference in margin{_despite_its_interval(row, many=many)} ({found}). {rates}"
    way, cards = "easier" if row["difference"] > 0 else "harder", cards_text(row["difference_cards"]).lstrip("+-")
    return f"{way} by {abs(row['difference']):.1f} points of margin, or about {cards} cards ({interval}). {rates}"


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
