"""Text and charts for a `prices` result."""

from collections.abc import Iterator
from dataclasses import replace

from sim7c.report.document import Dot, Dots, Part, Row, StudyReport, by_cell, cell_key, cell_name, signed
from sim7c.studies.difficulty import margin_wording as margin
from sim7c.words import joined, shortened

_CHARTED, _BRIEF = 24, 20


def describe(result: Row) -> StudyReport:
    """Return the report for the data of a `PricesResult`."""
    findings, parts, tables = [], [], [by_cell(result[table]) for table in ("cards", "pairs")]
    for cell in result["cells"]:
        name = cell_name(cell, result["cells"])
        (cards, pairs), suffix = (table.get(cell_key(cell), []) for table in tables), f" ({name})" * bool(name)
        findings.append((f"Unchanged{suffix}:", margin.verdict(cell)))
        if cards:
            findings += [(f"{lead}{suffix}:", rest) for lead, rest in _findings(cell, cards, pairs)]
        parts += [
            replace(part, title=part.title + suffix) for part in (_cards(cell, cards), _pairs(pairs)) if part.rows
        ]
    return StudyReport(f"{result['title']}: a price list", findings, parts)


def _findings(cell: Row, cards: list[Row], pairs: list[Row]) -> Iterator[tuple[str, str]]:
    if cell["typical"] is None:
        yield "No fair costs", "fewer than three of these cards have a cost, so none is typical."
    else:
        yield "The typical card with a cost", f"one copy is worth {cell['typical']:.1f} cards a game, after its cost."
        for flag in ("too cheap", "too dear"):
            named = [
                f"{row['name']} costs {row['cost']} and is fair at {row['fair_cost']} ({row['source']})"
                for row in cards
                if row["flag"] == flag
            ]
            yield flag.capitalize(), f"{'; '.join(named) or 'no card'}."
    for flag, lead in (("synergy", "Synergies"), ("redundancy", "Redundancies")) if pairs else ():
        named = [f"{row['name']} ({signed(row['interaction'])} cards)" for row in pairs if row["flag"] == flag]
        yield lead, f"{joined(named) or 'none among the pairs that were tried'}."


def _range(low: float | None, high: float | None, copies: int = 1) -> str:
    return "" if low is None or high is None else f"{signed(low / copies)} to {signed(high / copies)}"


def _cards(cell: Row, rows: list[Row]) -> Part:
    band = None if cell["typical"] is None else (cell["typical"] / 2, 2 * cell["typical"])
    dots = [
        Dot(
            row["name"] + f", cost {row['cost']}" * (row["cost"] is not None),
            row["each"],
            row["low"] / row["copies"],
            row["high"] / row["copies"],
            faint=not row["flag"],
            band=None if row["fair_cost"] is None else band,
        )
        for row in sorted(rows, key=lambda row: row["fair_cost"] is None)[:_CHARTED]
        if row["worth"] is not None
    ]
    return Part(
        title="Prices",
        about="Worth is in cards a game, for one copy, after what is paid for it. The cost is that of crafting it, "
        "or else of its first action, or an Advanced Skill's price. At the fair cost it would be worth as much as the "
        "typical card that has a cost. The chart shades half to twice that worth.",
        columns={
            "card": lambda row: shortened(row["name"], 40) + f" ×{row['copies']}" * (row["copies"] > 1),
            "flag": lambda row: row["flag"],
            "worth": lambda row: signed(row["each"]) or "decisive",
            "95% interval": lambda row: _range(row["low"], row["high"], row["copies"]),
            "cost": lambda row: "" if row["cost"] is None else row["cost"],
            "fair cost": lambda row: "" if row["fair_cost"] is None else row["fair_cost"],
            "used": lambda row: f"{row['used']:.2f}",
        },
        rows=rows,
        left=2,
        brief=max([_BRIEF, *(place + 1 for place, row in enumerate(rows) if row["flag"])]),
        charts=[Dots("What one copy is worth", "cards a game", dots, "plain")] * bool(dots),
    )


def _pairs(rows: list[Row]) -> Part:
    dots = [Dot(row["name"], row["interaction"], row["low"], row["high"], faint=not row["flag"]) for row in rows]
    return Part(
        title="Pairs",
        about="The first card's worth, in cards a game for all copies, with and without the effect of the second. The "
        "interaction is the difference. These are the strongest of the pairs that were screened, on fresh games.",
        columns={
            "pair": lambda row: shortened(row["name"], 44),
            "flag": lambda row: row["flag"],
            "with": lambda row: signed(row["with_other"]),
            "without": lambda row: signed(row["without_other"]),
            "interaction": lambda row: signed(row["interaction"]),
            "95% interval": lambda row: _range(row["low"], row["high"]),
        },
        rows=rows,
        left=2,
        charts=[Dots("Worth together, less worth apart", "cards a game", dots, "plain")] * bool(dots),
    )
