"""A step's results as a Markdown table, and its place on the findings page."""

import re
from collections.abc import Callable, Sequence
from pathlib import PurePath

from experiments.studies import Row, Step
from sim7c import InputError

Grid = list[list[str]]  # the header first


def table(step: Step, results: Sequence[Row]) -> str:
    """The caption, and the table that suits the step's call."""
    makers = {"run": _rates, "route": _rates, "compare": _differences, "cards": _cards, "tune": _tuning}
    header, *rows = makers.get(step.call, _robustness)(step, results)
    lines = ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in (header, *rows)]
    return "\n".join([f"{step.caption} {_size(results[0])}", "", lines[0], "|" + "---|" * len(header), *lines[1:]])


def placed(page: str, name: str, text: str) -> str:
    """The page, with this text between `<!-- name -->` and the next `<!-- end -->`."""
    block = re.compile(rf"(<!-- {re.escape(name)} -->\n).*?(<!-- end -->)", re.DOTALL)
    page, found = block.subn(lambda match: f"{match[1]}{text}\n\n{match[2]}", page)
    if not found:
        raise InputError(f"the findings page has no place marked <!-- {name} -->")
    return page


def _size(result: Row) -> str:
    if "worlds" in result:
        games = result["games"] // (result["worlds"] * len(result["rates"]))
        return f"({result['worlds']} plausible games, each played {games:,} times.)"
    return f"({(result.get('cells') or result['differences'])[0]['games']:,} games each.)"


def _rate(rate: float, low: float, high: float, digits: int = 1) -> str:
    return f"{rate:.{digits}%} ({low * 100:.{digits}f}–{high * 100:.{digits}f})"


def _points(value: float | None, low: float, high: float) -> str:
    if value is None:
        return ""
    return f"{value * 100:+z.1f} ({low * 100:+z.1f} to {high * 100:+z.1f})" if low or high else "0"


def _named(aspect: str, value: object) -> str:
    if aspect == "players":
        return f"{value} player{'s' * (value != 1)}"
    return PurePath(str(value)).stem if str(value).endswith(".toml") else str(value)


def _pivot(step: Step, cells: Sequence[Row], figure: str, text: Callable[[Row], str]) -> Grid:
    rows: dict[str, dict[str, Row]] = {}
    for cell in cells:
        if unknown := {step.rows, step.columns} - set(cell):
            raise InputError(f'rows and columns: "{min(unknown)}" is not one of {", ".join(cell)}')
        row, column = (_named(aspect, cell[aspect]) for aspect in (step.rows, step.columns))
        if rows.setdefault(row, {}).setdefault(column, cell) is not cell:
            raise InputError(f'rows and columns: two results fall in row "{row}", column "{column}"')
    columns = list(dict.fromkeys(column for row in rows.values() for column in row))
    order = sorted(rows, key=lambda name: next(iter(rows[name].values()))[figure]) if step.sort else list(rows)
    body = [[name, *(text(rows[name][one]) if one in rows[name] else "" for one in columns)] for name in order]
    return [["", *columns], *body]


def _all(results: Sequence[Row], key: str) -> list[Row]:
    return [row | {"case": result["case"]} for result in results for row in result[key]]


def _rates(step: Step, results: Sequence[Row]) -> Grid:
    figure = "survival" if step.call == "route" else "win_rate"
    return _pivot(step, _all(results, "cells"), figure, lambda cell: _rate(cell[figure], cell["low"], cell["high"]))


def _differences(step: Step, results: Sequence[Row]) -> Grid:
    cells = _all(results, "differences")
    header, *body = _pivot(step, cells, "difference", lambda row: _points(row["difference"], row["low"], row["high"]))
    before = [
        {row["win_rate_before"] for row in cells if _named(step.columns, row[step.columns]) == column}
        for column in header[1:]
    ]
    return [header, ["*win rate before*", *(f"*{min(rates):.1%}*" * (len(rates) == 1) for rates in before)], *body]


def _share(row: Row) -> str:
    share = _rate(row["share"], row["low"], row["high"], 0)
    share = f"**{share}**" if row["verdict"] == "holds" else share
    return f"{share}, reversed {row['overturned']:.0%}" if row["overturned"] else share


def _robustness(step: Step, results: Sequence[Row]) -> Grid:
    conclusions = _all(results, "conclusions")
    aspects = {row["about"] for row in conclusions}
    if len(results) == len(aspects) == 1 and "change" not in aspects:
        return _matrix(aspects.pop(), conclusions, results[0]["rates"])
    body = [
        [row["case"], row["conclusion"], _share(row), _points(row["gap"], row["gap_low"], row["gap_high"])]
        for row in conclusions
    ]
    return [["", "conclusion", "true in", "gap in points"], *body]


def _matrix(aspect: str, conclusions: Sequence[Row], rates: Sequence[Row]) -> Grid:
    """Hardest first. A cell is the share of plausible games in which its row is harder than its column."""
    shares = {(_named("", row["harder"]), _named("", row["easier"])): _share(row) for row in conclusions}
    spreads = {_named(aspect, row[aspect]): _rate(row["win_rate"], row["low"], row["high"], 0) for row in rates}
    order = sorted(spreads, key=lambda name: sum(easier == name for _, easier in shares))
    body = [[name, spreads[name], *(shares.get((name, other), "") for other in order[1:])] for name in order]
    return [["", "plausible win rate", f"harder than {order[1]}", *order[2:]], *body]


def _cards(step: Step, results: Sequence[Row]) -> Grid:
    body = [
        [
            row["name"] + f" ×{row['copies']}" * (row["copies"] > 1),
            "" if row["cost"] is None else str(row["cost"]),
            _points(row["worth"], row["low"], row["high"]),
            *(_points(row[name], row[f"{name}_low"], row[f"{name}_high"]) for name in ("cost_down", "cost_up")),
            f"{row['used']:.1f}",
            row["flag"],
        ]
        for row in _all(results, "cards")
    ]
    return [["card", "cost", "worth", "at cost -1", "at cost +1", "uses a game", "flag"], *body]


def _tuning(step: Step, results: Sequence[Row]) -> Grid:
    body = []
    for result in results:
        edits = ", ".join(f"`{one['path']}` {one['before']} to {one['after']}" for one in result["edits"]) or "none"
        for cell in result["cells"]:
            before = _rate(cell["win_rate_before"], cell["before_low"], cell["before_high"])
            target = f"{cell['target_low'] * 100:.0f}–{cell['target_high']:.0%}, {'met' if cell['met'] else 'missed'}"
            after = _rate(cell["win_rate"], cell["low"], cell["high"])
            body.append([f"{_named('players', cell['players'])}, {cell['mode']}", edits, before, after, target])
    return [["", "edits", "before", "after", "target"], *body]
