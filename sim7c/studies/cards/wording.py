"""The findings, tables and charts of `cards`, and the layout that it shares with `prices`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from sim7c.report import (
    Columns,
    Document,
    Dot,
    Finding,
    TextTable,
    cards_column,
    cards_text,
    cell_by_cell,
    dot_chart,
    estimate_columns,
    interval_text,
    value_text,
)
from sim7c.runner import CellKey
from sim7c.stats import Estimate
from sim7c.studies.cards.actions import DifficultyRow
from sim7c.studies.cards.grounds import GroundRow
from sim7c.studies.cards.subjects import Subject
from sim7c.studies.cards.valuation import CardRow
from sim7c.studies.common import MarginRow, Scale, WinRateRow
from sim7c.studies.difficulty.wording import margin_finding
from sim7c.words import counted, joined, percent, shortened

R = TypeVar("R")

# The most names that a sentence lists, the most entries in a chart, and the rows of a table that is shortened.
_MOST_NAMED, _MOST_CHARTED, _BRIEF = 12, 20, 15
_FLAG_MEANINGS = {
    "dominant": "each copy is worth far more than a typical useful card",
    "dead": "hardly ever used, or never deciding a game",
    "decisive": "without it there is no margin",
    "burden": "a State or a penalty that costs wins",
}


def cell_document(
    title: str,
    cells: Sequence[WinRateRow | MarginRow],
    describe: Callable[[CellKey], Iterable[Finding | TextTable]],
    closing_findings: Sequence[Finding] = (),
) -> Document:
    """Return a study's report, with findings and tables for each cell (player count, mode and agent).

    A cell's part gives its result with no card edited, followed by whatever `describe` returns for it.

    If there are several cells, each finding, table and chart is labelled with its cell. Empty tables are left out.
    """

    def with_unchanged(row: WinRateRow | MarginRow) -> list[Finding | TextTable]:
        won = Finding("Unchanged", f"{percent(row.win_rate.value)} of games are won.")
        unchanged = margin_finding("Unchanged", row) if isinstance(row, MarginRow) else won
        return [unchanged, *describe(row.cell)] if row.estimate.known else [unchanged]

    document = cell_by_cell(title, {row.cell: with_unchanged(row) for row in cells})
    return replace(document, findings=[*document.findings, *closing_findings])


def card_label(subject: Subject) -> str:
    """Return a card's name for a table, followed by its number of copies if it has several."""
    return shortened(subject.name, 40) + (f" ×{subject.copies}" if subject.copies > 1 else "")


def describe_cards(rows: Sequence[CardRow], scale: type[Scale]) -> Iterator[Finding | TextTable]:
    """Yield the findings and the tables about the cards and characters, for one player count, mode and agent."""
    if best := [_with_figure(row.subject.name, row.worth) for row in rows if row.joint.low > 0]:
        yield Finding(f"Worth most, in points of {scale.noun}", f"{joined(best[:5])}.")
    by_size = sorted(rows, key=lambda row: -abs(row.worth.value) if row.worth.known else 0)
    for flag, meaning in _FLAG_MEANINGS.items():
        if flagged := [row.subject.name for row in by_size if row.flag == flag]:
            yield Finding(f"{flag.capitalize()} ({meaning})", f"{_listed(flagged)}.")
        elif rows and flag in ("dominant", "dead"):
            yield Finding(flag.capitalize(), "no card.")
    if misplayed := [row.subject.name for row in rows if row.flag == "harmful"]:
        yield Finding(
            "The agent's error",
            f"the agent does worse with {_listed(misplayed)}. A party can always leave an option unused, so this is "
            "the agent's mistake, and no reason to change a card. Take the worth to be about 0.",
        )
    yield _card_table([row for row in rows if row.subject.kind != "character"], scale)
    yield _character_table([row for row in rows if row.subject.kind == "character"], scale)


def describe_actions(rows: Sequence[DifficultyRow], scale: type[Scale]) -> Iterator[Finding | TextTable]:
    """Yield the finding and the table about the actions, for one player count, mode and agent."""
    if hardest := [_with_figure(row.name, row.difficulty) for row in rows if row.difficulty.low > 0]:
        yield Finding("Actions that add most difficulty", f"{joined(hardest[:3])}.")
    dots = [dot(row.name, row.difficulty) for row in rows if row.difficulty.known]
    yield TextTable.of(
        rows,
        {
            "action": lambda row: shortened(row.name, 50),
            "cost/need": lambda row: f"{row.cost}/{row.need}",
            **_figure_columns("difficulty", rows, lambda row: row.difficulty, unmeasured="not played"),
            "taken": lambda row: f"{row.taken:.2f}",
            "failed": lambda row: "" if row.failed is None else f"{row.failed:.0%}",
            "cards": lambda row: f"{row.cards:.1f}",
        },
        title="Actions",
        about=f"Difficulty is the {scale.noun} gained, in {scale.points}, when an action costs no card, needs no "
        "success and has no harmful effect. The times that it is taken, and the cards that it draws or discards, are "
        "for an average game. An action is not played if the party never takes it, or by default if it is estimated to "
        "matter less than those that are.",
        brief=_BRIEF,
        charts=dot_chart("The hardest actions", f"points of {scale.noun}", dots[:_MOST_CHARTED]),
    )


def describe_grounds(rows: Sequence[GroundRow]) -> Iterator[Finding | TextTable]:
    """Yield the finding and the table about the hunting grounds, for one player count, mode and agent."""
    if hunted := [row for row in rows if row.net_cards.known]:
        poor = [row.name for row in hunted if row.net_cards.high < 0]
        losses = f"the party loses cards at {_listed(poor)}" if poor else "none is a clear loss"
        richest = f"{hunted[0].name} gives most, {value_text(hunted[0].net_cards)} cards"
        yield Finding("Hunting grounds", f"of {counted(len(hunted), 'ground')} hunted, {richest}; {losses}.")
    dots = [dot(row.name, row.net_cards) for row in hunted[: 2 * _MOST_CHARTED]]
    yield TextTable.of(
        rows,
        {
            "ground": lambda row: shortened(row.name, 40),
            "games hunted": lambda row: percent(row.hunted),
            **estimate_columns("net cards", lambda row: row.net_cards),
            "net loss": lambda row: value_text(row.loss_chance),
        },
        title="Hunting grounds",
        about="Net cards are the cards that the food recovered, minus those spent on the hunts and on the fights and "
        "healing that they led to, in a game where the party hunted there. Food that is never eaten does not count.",
        brief=max(len(hunted), 1),
        charts=dot_chart("What a ground gives the deck", "net cards", dots),
    )


def dot(name: str, estimate: Estimate) -> Dot:
    """Return a chart's dot for an estimate. It is faint if the estimate's interval includes zero."""
    return Dot(name, estimate, faint=not estimate.significant_sign)


def _card_table(rows: Sequence[CardRow], scale: type[Scale]) -> TextTable:
    dots = [dot(row.subject.name, row.worth) for row in rows if row.worth.known]
    burdens = [dot(row.subject.name, row.worth) for row in reversed(rows) if row.flag == "burden"]
    return TextTable.of(
        rows,
        {
            "card": lambda row: card_label(row.subject),
            "kind": lambda row: row.subject.owner or row.subject.kind,
            "flag": _flag_text,
            **_figure_columns("worth", rows, lambda row: row.worth, unmeasured="not met"),
            "cost +1": lambda row: _starred(row.cost_up),
            "cost -1": lambda row: _starred(row.cost_down),
            "kept": lambda row: f"{row.usage.kept:.2f}",
            "crafted": lambda row: f"{row.usage.crafted:.2f}",
            "used": lambda row: f"{row.usage.used:.2f}",
        },
        title="Cards",
        about=f"Worth is the {scale.noun} lost, in {scale.points}, when all copies of a card lose their effect but "
        "keep their face. A character's card is valued with its owner playing, and an Advanced Skill as if it were "
        "learned before the game. A State, or a quest item with no effect, is valued by taking it out of the game. The "
        f"cost columns give the change in {scale.noun} when crafting, using or buying the card costs one more or one "
        "less, with a * if that is more than chance would explain. By default they are played only for the costs that "
        "are paid most often. Kept, crafted and used are times in a game.",
        left=3,
        brief=max(sum(row.games > 0 for row in rows), _BRIEF),
        charts=dot_chart("The cards worth most", f"points of {scale.noun}", dots[:_MOST_CHARTED])
        + dot_chart("Burdens", f"points of {scale.noun}", burdens[:_MOST_CHARTED]),
    )


def _character_table(rows: Sequence[CardRow], scale: type[Scale]) -> TextTable:
    dots = [dot(row.subject.name, row.worth) for row in rows]
    return TextTable.of(
        rows,
        {
            "character": lambda row: card_label(row.subject),
            "flag": _flag_text,
            **_figure_columns("worth", rows, lambda row: row.worth, unmeasured=""),
            "seated": lambda row: _starred(row.seated),
        },
        title="Characters",
        about=f"Worth is the {scale.noun} lost, in {scale.points}, when the character plays without their ability. "
        "Seated is the change when they play, with their own Skill cards, in place of the usual choice. It has a * if "
        "it is more than chance would explain.",
        left=2,
        charts=dot_chart("The characters' abilities", f"points of {scale.noun}", dots[:_MOST_CHARTED]),
    )


def _figure_columns(
    heading: str, rows: Sequence[R], estimate: Callable[[R], Estimate], *, unmeasured: str
) -> Columns[R]:
    """Return the table columns that show each row's estimate, which is a card's worth or an action's difficulty.

    The text `unmeasured` is shown for an estimate whose games were not played.
    """
    return {
        heading: lambda row: "no margin" if estimate(row).reason else value_text(estimate(row)) or unmeasured,
        "95% interval": lambda row: interval_text(estimate(row)),
        **cards_column(rows, estimate),
    }


def _flag_text(row: CardRow) -> str:
    return "agent error" if row.flag == "harmful" else row.flag


def _starred(change: Estimate) -> str:
    """Format a change, with a star in front if it is statistically significant."""
    return ("*" if change.significant_sign else "") + value_text(change)


def _with_figure(name: str, change: Estimate) -> str:
    """Return a name followed by a change in win rate or margin. A change in margin is also given in cards to spare."""
    in_cards = "" if change.cards is None else f", {cards_text(change.cards)} cards"
    return f"{name} ({value_text(change)}{in_cards})"


def _listed(names: list[str]) -> str:
    """Join names for a sentence. Of a long list, only the first are named and the rest are counted."""
    return joined(names if len(names) <= _MOST_NAMED else [*names[:_MOST_NAMED], f"{len(names) - _MOST_NAMED} more"])
