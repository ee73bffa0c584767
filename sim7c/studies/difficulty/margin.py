"""`sim7c.margin`: how many cards a party has to spare, and the words for that wherever a margin is shown."""

from dataclasses import dataclass
from typing import Unpack

from sim7c import limits
from sim7c.content.scenario import ScenarioLike
from sim7c.report import (
    CellRow,
    Document,
    Finding,
    Outputs,
    TextTable,
    Tick,
    by_cell,
    cell_columns,
    cell_name,
    curve_chart,
    figure,
    interval_text,
    value_text,
)
from sim7c.runner import PlayOptions, Variant, with_play_options
from sim7c.stats import Estimate
from sim7c.studies.common import MarginRow, Margins, StudyResult, StudySession, table
from sim7c.words import counted, percent

DEFAULT_PRECISION = 1.0
_PLOTTED_GAMES = 400  # the most games to play at each strain of the chart
_STEPS = 4  # the number of plotted strains on each side of the margin
_STEP = 7.5  # the points between two plotted strains, if a won game draws 100 cards
_STRAINS_WITHOUT_A_MARGIN = (limits.LEAST_STRAIN, -60, -30, 0, 30, 60, 100)
_MOST_FINDINGS = 12


@dataclass(frozen=True, kw_only=True)
class StrainRow(CellRow):
    """A cell's win rate at one strain."""

    strain: int
    games: int
    win_rate: Estimate = figure()


@dataclass(frozen=True, kw_only=True, eq=False)
class MarginResult(StudyResult):
    """The result of `margin`. Its tables are `cells`, with each margin, and `curve`, with win rates by strain."""

    cells: list[MarginRow] = table()
    curve: list[StrainRow] = table()

    def _describe(self) -> Document:
        rows, names = self.cells, cell_columns(self.cells)
        lines = {
            cell_name(cell, rows): dict[Tick, Estimate]((point.strain, point.win_rate) for point in points)
            for cell, points in by_cell(self.curve).items()
        }
        axes, margins = ("strain: cards discarded for every 100 drawn", "win rate"), [row.margin for row in rows]
        known = [margin for margin in margins if margin.known]
        chart = curve_chart("Win rate against strain", axes, lines, present=rows[0].strain, margins=known)
        columns = {**names, **Margins.columns}
        text = TextTable.of(rows, columns, title="Margins", about=Margins.about, left=len(names), charts=[chart])
        findings = [Finding(f"{cell_name(row.cell, rows) or self.title}:", verdict(row)) for row in rows]
        return Document(f"{self.title}: the margin", findings[:_MOST_FINDINGS], [text])


@with_play_options()
def margin(scenario: ScenarioLike, *, out: Outputs = None, **options: Unpack[PlayOptions]) -> MarginResult:
    """Find how many cards a party has to spare: the strain at which half of its games are won.

    Args:
        scenario: A built-in curse's name, a file, or a `Scenario`.
        out: One or more files to save the result to.
        **options: The shared options; see docs/api.md. Here `games` is the number at each strain, and `precision` is
            in points of strain. If neither is given, the precision is 1.

    Returns:
        The margin for each combination of player count, mode and agent.

    Example:
        >>> result = sim7c.margin("dark-chest", games=100)
        >>> bool(result.summary["low"][0] < result.summary["margin"][0] < result.summary["high"][0])
        True
    """
    if options["games"] is None and options["precision"] is None:
        options["precision"] = DEFAULT_PRECISION
    with StudySession("margin", options, default_games=0, scale=Margins.name) as session:
        cells = session.cells([session.load(scenario)])
        session.start(cells, out, MarginResult.ENDINGS, variants=len(cells))
        scale, rows, curve = Margins(session.runner), list[MarginRow](), list[StrainRow]()
        for cell in session.progress.each(cells):
            scale.play([variant := Variant(cell)], session.budget)
            rows.append(row := scale.row(variant))
            strains, games = _plotted_strains(row), min(session.budget.games, _PLOTTED_GAMES)
            tallies = session.runner.play([variant.strained(strain - row.strain) for strain in strains], games)
            for strain, tally in zip(strains, tallies, strict=True):
                curve.append(StrainRow(cell=cell.key, strain=strain, games=tally.games, win_rate=tally.win_rate))
        return session.finish(MarginResult, precise=[row.margin for row in rows], cells=rows, curve=curve)


def verdict(row: MarginRow) -> str:
    """Return a cell's margin in plain words, followed by its win rate and its other losses."""
    if row.margin.cards is None:
        return f"there is no margin, because {row.margin.reason}. {outcomes_sentence(row)}"
    return f"{cards_to_spare(row.margin.cards)}, {margin_phrase(row.margin)}. {outcomes_sentence(row)}"


def outcomes_sentence(row: MarginRow) -> str:
    """Return a sentence on what a margin does not show: the win rate, the other losses and the stalled games."""
    played = f"At its own strain of {row.strain}" if row.strain else "As it is"
    other = f"{percent(row.other_losses)} are" if row.other_losses else "none is"
    stalled = f" {percent(row.stalled_share)} stall." if row.stalled_share else ""
    return (
        f"{played}, {percent(row.win_rate.value)} of games are won, and {other} lost to doom or elimination.{stalled}"
    )


def margin_phrase(margin: Estimate) -> str:
    """Return a margin with its interval, as part of a sentence."""
    return f"a margin of {value_text(margin)} (95% interval {interval_text(margin)})"


def cards_to_spare(cards: float) -> str:
    """Return a margin that is given in cards as `about 58 cards to spare` or `about 12 cards short`."""
    if not round(cards):
        return "about even, with no card to spare"
    return f"about {counted(abs(round(cards)), 'card')} {'to spare' if cards > 0 else 'short'}"


def _plotted_strains(row: MarginRow) -> list[int]:
    """Return strains over which the win rate falls from high to low, together with the scenario's own strain."""
    if not row.margin.known:
        return sorted({row.strain, *_STRAINS_WITHOUT_A_MARGIN})
    # The more cards a game draws, the more its luck evens out, and the steeper the curve is.
    step = max(round(_STEP / max(row.cards_per_point, 0.01) ** 0.5), 1)
    strains = (round(row.margin.value) + step * place for place in range(-_STEPS, _STEPS + 1))
    return sorted({row.strain, *(min(max(strain, limits.LEAST_STRAIN), limits.STRAIN) for strain in strains)})
