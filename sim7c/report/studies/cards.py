"""Text and charts for a `cards` result."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sim7c.report.studies.model import Dot, Dots, Part, Row, StudyReport, cell_name, points, points_range, signed
from sim7c.words import counted, joined, percent, shortened

_NAMED, _CHARTED, _BRIEF = 12, 20, 15
_FLAGS = {
    "dominant": "each copy is worth far more than a typical useful card",
    "dead": "hardly ever used, or never deciding a game",
    "harmful": "the agent wins more without the effect",
}
_ABOUT_CARDS = (
    "Worth is the win rate lost, in percentage points, when all copies of a card lose their effect and keep their "
    "face. A character's card is valued with its owner playing, and an Advanced Skill as if learned before the game. "
    "The cost columns give the change in win rate when crafting, using or buying it costs one more or one less; "
    "* marks a change whose 95% interval leaves out 0. Kept, crafted and used are times in a game."
)
_ABOUT_ACTIONS = (
    "Difficulty is the win rate gained, in percentage points, when an action costs no card and needs no success. "
    "Taken and cards (drawn, or discarded by its effects) are for one game."
)
_ABOUT_GROUNDS = (
    "Net cards are those that the food recovered, less those spent on the hunts, the fights and the healing that they "
    "led to, in a game where the party hunted there. Food that is never eaten counts for nothing."
)


def describe(result: Row) -> StudyReport:
    """Return the report for the data of a `CardsResult`."""
    findings: list[tuple[str, str]] = []
    parts = []
    for cell in result["cells"]:
        key, name = _key(cell), cell_name(cell, result["cells"])
        cards, actions, grounds = (
            [row for row in result[table] if _key(row) == key] for table in ("cards", "actions", "grounds")
        )
        suffix = f" ({name})" * bool(name)
        findings.append((f"Unchanged{suffix}:", _level(cell)))
        findings += [(f"{lead}{suffix}:", rest) for lead, rest in _findings(cards, actions, grounds)]
        made = (_cards(cards), _actions(actions), _grounds(grounds))
        parts += [replace(part, title=part.title + suffix) for part in made if part.rows]
    return StudyReport(f"{result['title']}: what the cards are worth", findings, parts)


def _key(row: Row) -> tuple[object, ...]:
    return row["players"], row["mode"], row["agent"]


def _level(cell: Row) -> str:
    blind = " So near the end of the scale, a card's worth hardly shows: try another mode or player count."
    return f"{percent(cell['win_rate'])} of games are won." + blind * (not 0.05 < cell["win_rate"] < 0.95)


def _listed(rows: Sequence[Row], figure: str = "") -> str:
    names = [row["name"] + (f" ({points(row[figure])})" if figure else "") for row in rows[:_NAMED]]
    return joined(names + [f"{len(rows) - _NAMED} more"] * (len(rows) > _NAMED))


def _findings(cards: list[Row], actions: list[Row], grounds: list[Row]) -> Iterator[tuple[str, str]]:
    if best := [row for row in cards if row["joint_low"] > 0][:5]:
        yield "Worth most, in points of win rate", f"{_listed(best, 'worth')}."
    for flag, meaning in _FLAGS.items():
        if flagged := sorted((row for row in cards if row["flag"] == flag), key=lambda row: -abs(row["worth"])):
            yield f"{flag.capitalize()} ({meaning})", f"{_listed(flagged)}."
        elif cards and flag != "harmful":
            yield flag.capitalize(), "no card."
    if hardest := [row for row in actions if (row["low"] or 0) > 0][:3]:
        yield "Actions that add most difficulty", f"{_listed(hardest, 'difficulty')}."
    if hunted := [row for row in grounds if row["net_cards"] is not None]:
        poor = [row for row in hunted if row["high"] < 0]
        losing = f"{_listed(poor)} cost{'s' * (len(poor) == 1)} more than the yield" if poor else "none is a clear loss"
        richest = f"{hunted[0]['name']} gives most, {signed(hunted[0]['net_cards'])} cards"
        yield "Hunting grounds", f"of {counted(len(hunted), 'ground')} hunted, {richest}; {losing}."


def _chart(title: str, rows: Sequence[Row], figure: str) -> list[Dots]:
    dots = [
        Dot(row["name"], row[figure], row["low"], row["high"], faint=row["low"] <= 0 <= row["high"])
        for row in rows
        if row[figure] is not None
    ]
    if figure == "net_cards":
        return [Dots(title, "net cards", dots[: 2 * _CHARTED], "plain")] if dots else []
    return [Dots(title, "points of win rate", dots[:_CHARTED])] if dots else []


def _step(row: Row, column: str) -> str:
    if row[column] is None:
        return ""
    return "*" * (not row[f"{column}_low"] <= 0 <= row[f"{column}_high"]) + points(row[column])


def _cards(rows: list[Row]) -> Part:
    return Part(
        title="Cards",
        about=_ABOUT_CARDS,
        columns={
            "card": lambda row: shortened(row["name"], 40) + f" ×{row['copies']}" * (row["copies"] > 1),
            "kind": lambda row: row["owner"] or row["kind"],
            "flag": lambda row: row["flag"],
            "worth": lambda row: points(row["worth"]),
            "95% interval": lambda row: points_range(row["low"], row["high"]),
            "cost +1": lambda row: _step(row, "cost_up"),
            "cost -1": lambda row: _step(row, "cost_down"),
            "kept": lambda row: f"{row['kept']:.2f}",
            "crafted": lambda row: f"{row['crafted']:.2f}",
            "used": lambda row: f"{row['used']:.2f}",
        },
        rows=rows,
        left=3,
        charts=_chart("The cards worth most", rows, "worth"),
    )


def _actions(rows: list[Row]) -> Part:
    return Part(
        title="Actions",
        about=_ABOUT_ACTIONS,
        columns={
            "action": lambda row: shortened(row["name"], 50),
            "cost/need": lambda row: f"{row['cost']}/{row['need']}",
            "difficulty": lambda row: "not taken" if row["difficulty"] is None else points(row["difficulty"]),
            "95% interval": lambda row: points_range(row["low"], row["high"]),
            "taken": lambda row: f"{row['taken']:.2f}",
            "failed": lambda row: "" if row["failed"] is None else f"{row['failed']:.0%}",
            "cards": lambda row: f"{row['cards']:.1f}",
        },
        rows=rows,
        brief=_BRIEF,
        charts=_chart("The hardest actions", rows, "difficulty"),
    )


def _grounds(rows: list[Row]) -> Part:
    return Part(
        title="Hunting grounds",
        about=_ABOUT_GROUNDS,
        columns={
            "ground": lambda row: shortened(row["name"], 40),
            "games hunted": lambda row: percent(row["hunted"]),
            "net cards": lambda row: signed(row["net_cards"]),
            "95% interval": lambda row: "" if row["low"] is None else f"{signed(row['low'])} to {signed(row['high'])}",
            "net loss": lambda row: "" if row["loss_chance"] is None else percent(row["loss_chance"]),
        },
        rows=rows,
        brief=max(sum(row["net_cards"] is not None for row in rows), 1),
        charts=_chart("What a ground gives the deck", rows, "net_cards"),
    )
