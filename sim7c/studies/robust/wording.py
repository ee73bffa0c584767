"""Text and charts for a `robust` result."""

from collections.abc import Iterator

from sim7c.report.document import Dot, Dots, Part, Row, StudyReport, signed
from sim7c.report.studies.scales import MARGINS, Units, suggestion, units_of
from sim7c.studies.difficulty import margin_wording as margin
from sim7c.words import counted, joined, percent, percent_range, shortened

_MOST_FINDINGS, _CHARTED, _FIRST = 10, 24, 15
_ABOUT_FACTORS = (
    "Sobol indices of the {noun} ({cell}), with 95% intervals. “Alone” is the share of its variance over plausible "
    "games that would go if this were known. “In all” adds what it does together with others."
)
_ABOUT_CARDS = (
    "The swing is the {noun} with all of a card's assumed values at their easiest, less that at their hardest, in "
    "{points}, with all else as given. It is measured for the strongest; the rest follow in rough order."
)


def describe(result: Row) -> StudyReport:
    """Return the report for the data of a `RobustResult`."""
    units = units_of(result)
    spread = _margins(result["rates"]) if units is MARGINS else _rates(result["rates"])
    parts = [_conclusions(result), spread, _factors(result), _cards(result["cards"], units)]
    return StudyReport(
        f"{result['title']}: what survives the assumptions", list(_findings(result)), [one for one in parts if one.rows]
    )


def _option(row: Row, rows: list[Row]) -> str:
    names = {"curse": row["curse"], "players": counted(row["players"], "player"), "mode": row["mode"]}
    told = [text for name, text in names.items() if len({one[name] for one in rows}) > 1] or [row["mode"]]
    return ", ".join(told + ["changed"] * row["change"])


def _findings(result: Row) -> Iterator[tuple[str, str]]:
    rates, conclusions = result["rates"], result["conclusions"]
    first = rates[0]
    sampled = f"{counted(result['assumed'], 'assumed value')} and the agent{'s' * (len(result['agents']) > 1)}"
    played = f"{result['worlds']:,} were played, over {sampled} {joined(result['agents'])}."
    units, where = units_of(result), f"({_option(first, rates)}) in nine plausible games out of ten."
    if units is not MARGINS:
        yield f"The win rate could be {percent(first['low'], 0)} to {percent(first['high'], 0)}", f"{where} {played}"
        yield from suggestion(row["win_rate"] for row in rates)
    elif first["margin"] is not None:
        yield f"The margin could be {units.values(first['low'], first['high'])}", f"{where} {played}"
    for row in [row for row in rates if row.get("reason")][:3]:
        lead = f"There is no margin in {percent(row['without_margin'], 0)} of plausible games"
        yield lead, f"({_option(row, rates)}), most often because {row['reason']}. Its figures leave those out."
    if len(conclusions) > _MOST_FINDINGS:
        firm = sum(row["verdict"] == "holds" for row in conclusions)
        yield f"{firm} of {len(conclusions)} conclusions hold", "in at least 95% of plausible games."
    for row in conclusions if len(conclusions) <= _MOST_FINDINGS else ():
        yield f"{row['verdict'].capitalize()}:", f"{row['conclusion']} in {row['share']:.0%} of plausible games."
    if strong := [row for row in result["factors"] if row["total"] >= 0.05][:3]:
        shares = joined([f"{row['factor']} ({row['total']:.0%})" for row in strong])
        yield "What matters most,", f"by its share of the variance: {shares}."
    elif result["factors"]:
        yield "No assumption stands out:", f"none moves the {units.noun} by more than these games can tell from luck."
    if cards := [row for row in result["cards"] if (row["low"] or 0) > 0][:5]:
        yield "Enter these first:", f"{joined([_card(row) for row in cards])}."


def _card(row: Row) -> str:
    return shortened(row["name"], 40) + f" ({row['number']})" * bool(row["number"])


def _conclusions(result: Row) -> Part:
    rows, units = result["conclusions"], units_of(result)
    dots = [Dot(row["conclusion"], row["share"], row["low"], row["high"], row["verdict"] != "holds") for row in rows]
    return Part(
        title="Conclusions",
        about="The share of plausible games in which each came out that way, and in which the opposite clearly did. "
        f"The gap is the difference in {units.noun}, in points: its median, and where it lies in nine games in ten.",
        columns={
            "conclusion": lambda row: row["conclusion"],
            "verdict": lambda row: row["verdict"],
            "true in": lambda row: f"{row['share']:.0%}",
            "95% interval": lambda row: percent_range(row["low"], row["high"]),
            "overturned": lambda row: f"{row['overturned']:.0%}",
            "gap": lambda row: _gap(row, units),
            **({"in cards": lambda row: margin.cards_text(row["gap_cards"])} if units is MARGINS else {}),
        },
        rows=rows,
        left=2,
        charts=[Dots("How often it holds", "share of plausible games", dots, "percent")] * (len(dots) <= _CHARTED),
    )


def _gap(row: Row, units: Units) -> str:
    if row["gap"] is None:
        return ""
    gap, low, high = (
        signed(row[name] * (1 if units is MARGINS else 100), 0) for name in ("gap", "gap_low", "gap_high")
    )
    return f"{gap} ({low} to {high})"


def _margins(rows: list[Row]) -> Part:
    dots = [
        Dot(_option(row, rows), row["margin"], row["low"], row["high"]) for row in rows if row["margin"] is not None
    ]
    renamed = {"margin": "median", "95% interval": "nine in ten"}
    return Part(
        title="Margins",
        about=f"{margin.ABOUT} These are medians over plausible games. Mere luck is taken out of the range.",
        columns={
            "played as": lambda row: _option(row, rows),
            **{renamed.get(name, name): text for name, text in margin.COLUMNS.items()},
        },
        rows=rows,
        charts=[Dots("Plausible margins", "margin", dots, "plain")] * bool(dots),
    )


def _rates(rows: list[Row]) -> Part:
    dots = [Dot(_option(row, rows), row["win_rate"], row["low"], row["high"]) for row in rows]
    return Part(
        title="Win rates",
        about="The median over plausible games, and where nine out of ten lie. Mere luck is taken out.",
        columns={
            "played as": lambda row: _option(row, rows),
            "median": lambda row: percent(row["win_rate"]),
            "nine in ten": lambda row: percent_range(row["low"], row["high"]),
        },
        rows=rows,
        charts=[Dots("Plausible win rates", "win rate", dots, "percent")],
    )


def _factors(result: Row) -> Part:
    rows = result["factors"]
    dots = [Dot(row["factor"], row["total"], row["total_low"], row["total_high"]) for row in rows]
    return Part(
        title="What matters most",
        about=_ABOUT_FACTORS.format(cell=_option(result["rates"][0], result["rates"]), noun=units_of(result).noun),
        columns={
            "assumption": lambda row: shortened(row["factor"], 60),
            "values": lambda row: f"{row['values']:,}",
            "in all": lambda row: f"{row['total']:.0%} ({row['total_low']:.0%} to {row['total_high']:.0%})",
            "alone": lambda row: f"{row['first']:.0%} ({row['first_low']:.0%} to {row['first_high']:.0%})",
        },
        rows=rows,
        charts=[Dots("Total Sobol indices", "share of the variance", dots, "percent")],
    )


def _cards(rows: list[Row], units: Units) -> Part:
    swung = [row for row in rows if row["swing"] is not None][:_FIRST]
    dots = [Dot(_card(row), row["swing"], row["low"], row["high"], faint=row["low"] <= 0) for row in swung]
    return Part(
        title="Which cards to enter first",
        about=_ABOUT_CARDS.format_map(vars(units)),
        columns={
            "card or rule": _card,
            "kind": lambda row: row["kind"],
            "values": lambda row: row["values"],
            "swing": lambda row: units.difference(row["swing"]) or ("not measured" if row["met"] else "not met"),
            "95% interval": lambda row: units.differences(row["low"], row["high"]),
            **({"in cards": lambda row: margin.cards_text(row["swing_cards"])} if units is MARGINS else {}),
        },
        rows=rows,
        left=2,
        brief=_FIRST,
        charts=[Dots("Hardest to easiest", f"points of {units.noun}", dots, units.dots)] * bool(dots),
    )
