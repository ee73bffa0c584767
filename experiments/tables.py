"""A step's results as a Markdown table, and its place on the findings page."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from operator import itemgetter
from pathlib import PurePath
from statistics import median

from experiments.studies import Row, Step
from sim7c import InputError

Grid = list[list[str]]  # the header first


def table(step: Step, results: Sequence[Row]) -> str:
    """The caption, and the table that suits the step's call."""
    makers = {"run": _rates, "route": _rates, "margin": _margins, "compare": _differences}
    makers |= {"ways": _ways, "cards": _cards, "tune": _tuning}
    header, *rows = makers.get(step.call, _robustness)(step, results)
    lines = ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in (header, *rows)]
    return "\n".join(
        [f"{step.caption} {_size(results[0], step)}".strip(), "", lines[0], "|" + "---|" * len(header), *lines[1:]]
    )


def placed(page: str, name: str, text: str) -> str:
    """The page, with this text between `<!-- name -->` and the next `<!-- end -->`."""
    block = re.compile(rf"(<!-- {re.escape(name)} -->\n).*?(<!-- end -->)", re.DOTALL)
    page, found = block.subn(lambda match: f"{match[1]}{text}\n\n{match[2]}", page)
    if not found:
        raise InputError(f"the findings page has no place marked <!-- {name} -->")
    return page


def _size(result: Row, step: Step) -> str:
    in_margins = step.call == "margin" or result.get("scale") == "margin"
    games = result["asked"]["options"].get("games")
    worlds = f"{result['worlds']} plausible games; " if "worlds" in result else ""
    return f"({worlds}{games:,} games {'at each strain' if in_margins else 'each'}.)" if games else ""


def _rate(rate: float, low: float, high: float, digits: int = 1) -> str:
    return f"{rate:.{digits}%} ({low * 100:.{digits}f}–{high * 100:.{digits}f})"


def _signed(value: float | None, low: float, high: float, times: float = 1, digits: int = 1) -> str:
    if value is None or low is None or high is None:
        return "none"
    figures = [f"{one * times:+z.{digits}f}" for one in (value, low, high)]
    return "{} ({} to {})".format(*figures) if low or high else "0"


def _spread(values: Sequence[float | None], digits: int = 0) -> str:
    """The median over some curses, with the least and the most. It says how many had no figure."""
    known = [value for value in values if value is not None]
    text = _signed(median(known), min(known), max(known), digits=digits) if known else "none"
    return text + f", of {len(known)}" * (0 < len(known) < len(values))


def _named(aspect: str, value: object) -> str:
    if aspect == "players":
        return f"{value} player{'s' * (value != 1)}"
    return PurePath(str(value)).stem if str(value).endswith(".toml") else str(value)


def _pivot(step: Step, cells: Sequence[Row], figure: str, text: Callable[[list[Row]], str]) -> Grid:
    """`text` gets the cells that fall in one place: a single one, or with `over` one for each curse."""
    rows: dict[str, dict[str, list[Row]]] = {}
    for cell in cells:
        if unknown := {step.rows, step.columns} - set(cell):
            raise InputError(f'rows and columns: "{min(unknown)}" is not one of {", ".join(cell)}')
        row, column = (_named(aspect, cell[aspect]) for aspect in (step.rows, step.columns))
        place = rows.setdefault(row, {}).setdefault(column, [])
        if any(other["scenario"] == cell["scenario"] for other in place) if step.over else place:
            raise InputError(f'rows and columns: two results fall in row "{row}", column "{column}"')
        place.append(cell)
    columns = list(dict.fromkeys(column for row in rows.values() for column in row))
    order = sorted(rows, key=lambda name: next(iter(rows[name].values()))[0][figure] or 0) if step.sort else list(rows)
    body = [[name, *(text(rows[name][one]) if one in rows[name] else "" for one in columns)] for name in order]
    return [["", *columns], *body]


def _all(results: Sequence[Row], key: str) -> list[Row]:
    return [
        row | {"case": result["case"], "scenario": result["asked"]["options"].get("scenario")}
        for result in results
        for row in result[key]
    ]


def _rates(step: Step, results: Sequence[Row]) -> Grid:
    figure = "survival" if step.call == "route" else "win_rate"

    def text(cells: list[Row]) -> str:
        return "; ".join(_rate(cell[figure], cell["low"], cell["high"]) for cell in cells)

    return _pivot(step, _all(results, "cells"), figure, text)


def _margins(step: Step, results: Sequence[Row]) -> Grid:
    def text(cells: list[Row]) -> str:
        margins = [_signed(cell["margin"], cell["low"], cell["high"], digits=0) for cell in cells]
        return "; ".join(f"{margin}, {cell['win_rate']:.0%}" for margin, cell in zip(margins, cells, strict=True))

    return _pivot(step, _all(results, "cells"), "margin", text)


def _ways(step: Step, results: Sequence[Row]) -> Grid:
    """The chosen way's margin, with the range of the ways in other orders or, if there are none, on other paths."""

    party = itemgetter("case", "scenario", "players", "mode", "agent")

    def goals(way: Row, other: Row) -> list[str]:
        """Return the goals of `way` that `other` has too, in order."""
        return [entry for entry in way["route"] if "." in entry and entry in other["route"]]

    def text(cells: list[Row]) -> str:
        (chosen,) = cells
        if chosen["margin"] is None:
            return "none"
        others = [
            way for way in ways if party(way) == party(chosen) and not way["chosen"] and way["margin"] is not None
        ]
        reordered = any(goals(way, chosen) != goals(chosen, way) for way in others)
        margins = [way["margin"] for way in others if not reordered or goals(way, way) != goals(chosen, chosen)]
        rest = (
            f"; other {'orders' if reordered else 'paths'} {min(margins):+z.0f} to {max(margins):+z.0f}"
            if margins
            else ""
        )
        return f"{chosen['margin']:+z.0f}{rest}"

    ways = _all(results, "ways")
    return _pivot(step, [way for way in ways if way["chosen"]], "margin", text)


def _in_points(row: Row) -> tuple[float | None, float, float]:
    """Return a difference in win rate and the ends of its interval, in percentage points."""
    return 100 * row["difference"], 100 * row["low"], 100 * row["high"]


def _in_cards(row: Row) -> tuple[float | None, float, float]:
    """Return a difference in cards to spare, and its interval, which is converted from that of the margins."""
    if row["difference_cards"] is None:  # a side has no margin, or a clock limits the party
        return None, 0, 0
    cards, points = (abs(row[f"{name}_before"]) + abs(row[f"{name}_after"]) for name in ("cards", "margin"))
    below, above = ((row[end] - row["difference"]) * (cards / points if points else 0) for end in ("low", "high"))
    return row["difference_cards"], row["difference_cards"] + below, row["difference_cards"] + above


def _differences(step: Step, results: Sequence[Row]) -> Grid:
    """In cards on the scale of margins, and otherwise in points of win rate."""
    in_cards = results[0]["scale"] == "margin"

    def text(rows: list[Row]) -> str:
        figures = [_in_cards(row) if in_cards else _in_points(row) for row in rows]
        if step.over:
            return _spread([value for value, _, _ in figures])
        ((value, low, high),) = figures
        return _signed(value, low, high, digits=0 if in_cards else 1)

    return _pivot(step, _all(results, "differences"), "difference", text)


def _share(row: Row) -> str:
    share = _rate(row["share"], row["low"], row["high"], 0)
    share = f"**{share}**" if row["verdict"] == "holds" else share
    return f"{share}, reversed {row['overturned']:.0%}" if row["overturned"] else share


def _robustness(step: Step, results: Sequence[Row]) -> Grid:
    times, unit = (1, "margin") if results[0]["scale"] == "margin" else (100, "win rate")
    body = [
        [row["conclusion"], _share(row), _signed(row["gap"], row["gap_low"], row["gap_high"], times)]
        for row in _all(results, "conclusions")
    ]
    return [["conclusion", "true in", f"gap in points of {unit}"], *body]


def _cards(step: Step, results: Sequence[Row]) -> Grid:
    """What one copy is worth over the curses, with the number of curses on which it has each flag."""
    times = 1 if results[0]["scale"] == "margin" else 100

    def text(rows: list[Row]) -> str:
        flags = Counter(row["flag"] for row in rows if row["flag"])
        worth = _spread([row["worth"] and row["worth"] * times / row["copies"] for row in rows], digits=1)
        return ", ".join([worth, *(f"{flag} on {count}" for flag, count in flags.items())])

    return _pivot(step, sorted(_all(results, "cards"), key=lambda row: row["name"]), "worth", text)


def _tuning(step: Step, results: Sequence[Row]) -> Grid:
    body = []
    for result in results:
        edits = ", ".join(f"`{one['path']}` {one['before']} to {one['after']}" for one in result["edits"]) or "none"
        for goal in result["goals"]:
            shown = _rate if goal["figure"] == "win rate" else _signed
            before = shown(goal["before"], goal["before_low"], goal["before_high"])
            after = shown(goal["value"], goal["low"], goal["high"])
            body.append([goal["goal"], edits, before, after, "met" if goal["met"] else "missed"])
    return [["goal", "edits", "before", "after", ""], *body]
