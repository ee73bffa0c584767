"""Text and charts for a `cards` result."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from sim7c.report import Columns
from sim7c.report.document import Dot, Dots, Part, Row, StudyReport, by_cell, cell_key, cell_name, signed
from sim7c.report.studies.scales import MARGINS, Units, suggestion, units_of
from sim7c.studies.difficulty import margin_wording as margin
from sim7c.words import counted, joined, percent, shortened

_NAMED, _CHARTED, _BRIEF = 12, 20, 15
_FLAGS = {
    "dominant": "each copy is worth far more than a typical useful card",
    "dead": "hardly ever used, or never deciding a game",
    "decisive": "without it there is no margin",
    "burden": "a State or a penalty that costs wins",
}
_AGENT_ERROR = (
    "the agent does worse with {options}. A party can always leave an option unused, so this is the agent's mistake, "
    "and no reason to change a card. Take the worth to be about 0."
)
_ALWAYS_TOLD = ("dominant", "dead")
_ABOUT_CARDS = (
    "Worth is the {noun} lost, in {points}, when all copies of a card lose their effect and keep their "
    "face. A character's card is valued with its owner playing, and an Advanced Skill as if learned before the game. "
    "A State, or a quest item with no effect, is valued by taking it out of the game. "
    "The cost columns give the change in {noun} when crafting, using or buying it costs one more or one less; "
    "* marks a change whose 95% interval leaves out 0. Kept, crafted and used are times in a game."
)
_ABOUT_CHARACTERS = (
    "Worth is the {noun} lost, in {points}, when the character plays without their ability. Seated is the change when "
    "they play, with their own Skill cards, in place of the usual choice; * marks one whose 95% interval leaves out 0."
)
_ABOUT_ACTIONS = (
    "Difficulty is the {noun} gained, in {points}, when an action costs no card, needs no success and has no harmful "
    "effect. Taken and cards (drawn, or discarded by its effects) are for one game."
)
_ABOUT_GROUNDS = (
    "Net cards are those that the food recovered, less those spent on the hunts, the fights and the healing that they "
    "led to, in a game where the party hunted there. Food that is never eaten counts for nothing."
)


def describe(result: Row) -> StudyReport:
    """Return the report for the data of a `CardsResult`."""
    units, tables = units_of(result), [by_cell(result[table]) for table in ("cards", "actions", "grounds")]
    findings: list[tuple[str, str]] = []
    parts = []
    for cell in result["cells"]:
        name = cell_name(cell, result["cells"])
        cards, actions, grounds = (table.get(cell_key(cell), []) for table in tables)
        suffix = f" ({name})" * bool(name)
        level = margin.verdict(cell) if units is MARGINS else f"{percent(cell['win_rate'])} of games are won."
        findings.append((f"Unchanged{suffix}:", level))
        if cell.get("reason"):
            continue
        findings += [(f"{lead}{suffix}:", rest) for lead, rest in _findings(cards, actions, grounds, units)]
        characters = [row for row in cards if row["kind"] == "character"]
        held = _cards([row for row in cards if row["kind"] != "character"], units)
        made = (held, _characters(characters, units), _actions(actions, units), _grounds(grounds))
        parts += [replace(part, title=part.title + suffix) for part in made if part.rows]
    if units is not MARGINS:
        findings += suggestion(cell["win_rate"] for cell in result["cells"])
    return StudyReport(f"{result['title']}: what the cards are worth", findings, parts)


def _listed(rows: Sequence[Row], figure: Callable[[Row], str] | None = None) -> str:
    names = [row["name"] + (f" ({figure(row)})" if figure else "") for row in rows[:_NAMED]]
    return joined(names + [f"{len(rows) - _NAMED} more"] * (len(rows) > _NAMED))


def _said(column: str, units: Units, row: Row) -> str:
    """Return a figure in its points, and on the scale of margins in cards too."""
    cards = f", {margin.cards_text(row[f'{column}_cards'])} cards" if units is MARGINS else ""
    return units.difference(row[column]) + cards


def _findings(cards: list[Row], actions: list[Row], grounds: list[Row], units: Units) -> Iterator[tuple[str, str]]:
    if best := [row for row in cards if (row["joint_low"] or 0) > 0][:5]:
        yield f"Worth most, in points of {units.noun}", f"{_listed(best, partial(_said, 'worth', units))}."
    for flag, meaning in _FLAGS.items():
        if flagged := sorted((row for row in cards if row["flag"] == flag), key=lambda row: -abs(row["worth"] or 0)):
            yield f"{flag.capitalize()} ({meaning})", f"{_listed(flagged)}."
        elif cards and flag in _ALWAYS_TOLD:
            yield flag.capitalize(), "no card."
    if misplayed := [row for row in cards if row["flag"] == "harmful"]:
        yield "The agent's error", _AGENT_ERROR.format(options=_listed(misplayed))
    if hardest := [row for row in actions if (row["low"] or 0) > 0][:3]:
        yield "Actions that add most difficulty", f"{_listed(hardest, partial(_said, 'difficulty', units))}."
    if hunted := [row for row in grounds if row["net_cards"] is not None]:
        poor = [row for row in hunted if row["high"] < 0]
        losing = f"{_listed(poor)} cost{'s' * (len(poor) == 1)} more than the yield" if poor else "none is a clear loss"
        richest = f"{hunted[0]['name']} gives most, {signed(hunted[0]['net_cards'])} cards"
        yield "Hunting grounds", f"of {counted(len(hunted), 'ground')} hunted, {richest}; {losing}."


def _flag(row: Row) -> str:
    return "agent error" if row["flag"] == "harmful" else str(row["flag"])


def _dots(rows: Sequence[Row], figure: str) -> list[Dot]:
    return [
        Dot(row["name"], row[figure], row["low"], row["high"], faint=row["low"] <= 0 <= row["high"])
        for row in rows
        if row[figure] is not None
    ]


def _chart(title: str, dots: Sequence[Dot], units: Units) -> list[Dots]:
    return [Dots(title, f"points of {units.noun}", dots, units.dots)] if dots else []


def _step(column: str, units: Units, row: Row) -> str:
    if row[column] is None:
        return ""
    return "*" * (not row[f"{column}_low"] <= 0 <= row[f"{column}_high"]) + units.difference(row[column])


def _figure_columns(column: str, units: Units, unmeasured: str) -> Columns:
    """Return the columns of a worth or a difficulty: the figure, its interval, and its size in cards."""

    def figure(row: Row) -> str:
        return units.difference(row[column]) or ("no margin" if row.get("reason") else unmeasured)

    in_cards = {"in cards": lambda row: margin.cards_text(row[f"{column}_cards"])} if units is MARGINS else {}
    return {column: figure, "95% interval": lambda row: units.differences(row["low"], row["high"]), **in_cards}


def _cards(rows: list[Row], units: Units) -> Part:
    dots = _dots(rows, "worth")
    burdens = _dots([row for row in reversed(rows) if row["flag"] == "burden"], "worth")
    return Part(
        title="Cards",
        about=_ABOUT_CARDS.format_map(vars(units)),
        columns={
            "card": lambda row: shortened(row["name"], 40) + f" ×{row['copies']}" * (row["copies"] > 1),
            "kind": lambda row: row["owner"] or row["kind"],
            "flag": _flag,
            **_figure_columns("worth", units, "not met"),
            "cost +1": partial(_step, "cost_up", units),
            "cost -1": partial(_step, "cost_down", units),
            "kept": lambda row: f"{row['kept']:.2f}",
            "crafted": lambda row: f"{row['crafted']:.2f}",
            "used": lambda row: f"{row['used']:.2f}",
        },
        rows=rows,
        left=3,
        brief=max(sum(row["games"] > 0 for row in rows), _BRIEF),
        charts=_chart("The cards worth most", dots[:_CHARTED], units) + _chart("Burdens", burdens[:_CHARTED], units),
    )


def _characters(rows: list[Row], units: Units) -> Part:
    names: Columns = {"character": lambda row: shortened(row["name"], 40), "flag": _flag}
    columns: Columns = {**names, **_figure_columns("worth", units, ""), "seated": partial(_step, "seated", units)}
    charts = _chart("The characters' abilities", _dots(rows, "worth")[:_CHARTED], units)
    about = _ABOUT_CHARACTERS.format_map(vars(units))
    return Part(title="Characters", about=about, columns=columns, rows=rows, left=len(names), charts=charts)


def _actions(rows: list[Row], units: Units) -> Part:
    return Part(
        title="Actions",
        about=_ABOUT_ACTIONS.format_map(vars(units)),
        columns={
            "action": lambda row: shortened(row["name"], 50),
            "cost/need": lambda row: f"{row['cost']}/{row['need']}",
            **_figure_columns("difficulty", units, "not taken"),
            "taken": lambda row: f"{row['taken']:.2f}",
            "failed": lambda row: "" if row["failed"] is None else f"{row['failed']:.0%}",
            "cards": lambda row: f"{row['cards']:.1f}",
        },
        rows=rows,
        brief=_BRIEF,
        charts=_chart("The hardest actions", _dots(rows, "difficulty")[:_CHARTED], units),
    )


def _grounds(rows: list[Row]) -> Part:
    dots = _dots(rows, "net_cards")[: 2 * _CHARTED]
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
        charts=[Dots("What a ground gives the deck", "net cards", dots, "plain")] * bool(dots),
    )
