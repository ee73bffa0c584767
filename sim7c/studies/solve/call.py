"""`sim7c.solve`: the best possible win rate of a small scenario, and how far each agent falls short of it."""

from functools import cached_property
from typing import TYPE_CHECKING, Any, Unpack

from sim7c.cancellation import cancellable
from sim7c.content.scenario import ScenarioLike
from sim7c.odds.solver.optimum import FirstChoice, Problem
from sim7c.report import (
    Columns,
    Document,
    Dot,
    Finding,
    Gallery,
    Row,
    TextTable,
    data_frame,
    dot_chart,
    picked,
    unreported,
)
from sim7c.runner import Budget, StudyOptions, Variant, with_play_options
from sim7c.stats import Estimate, Unit
from sim7c.studies.common import StudyResult, StudySession, WinRateRow, WinRates, table
from sim7c.words import counted

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_GAMES = 10_000
_PARTY = ["curse", "players", "mode"]
_AGENT_COLUMNS = ["agent", "games", "stalled", "win_rate", "low", "high", "optimum", "gap", "gap_low", "gap_high"]


class OptimumRow(Row):
    """The win rate of the best possible play for one player count and mode, and the win rate after each first draw."""

    curse: str
    players: int
    mode: str
    optimum: float
    openings: list[FirstChoice]

    @property
    def party(self) -> str:
        """The curse, the player count and the mode, in words."""
        return f"{self.curse}, {counted(self.players, 'player')}, {self.mode}"

    def finding(self) -> Finding:
        """Return the best possible win rate in words, with the first draw that achieves it."""
        text = f"the best possible play wins {self.optimum:.6f} of all games."
        if self.openings and self.optimum:
            first = max(self.openings, key=lambda opening: round(opening.win_rate, 12))
            involved = f", with {first.involved} involved" if self.players > 1 else ""
            text += f" It opens with {first.action}, drawing {counted(first.draw, 'card')}{involved}."
        return Finding(f"{self.party}:", text)


class ShortfallRow(Row):
    """One agent's win rate, and the `gap` by which it falls short of the best possible win rate."""

    played: WinRateRow
    best: OptimumRow = picked("optimum")
    gap: Estimate

    @staticmethod
    def of(played: WinRateRow, best: OptimumRow) -> "ShortfallRow":
        """Return the row for an agent's games, given the best possible play for the same player count and mode."""
        won = played.win_rate
        gap = Estimate(Unit.RATE_DIFFERENCE, best.optimum - won.value, best.optimum - won.high, best.optimum - won.low)
        return ShortfallRow(played=played, best=best, gap=gap)


class SolveResult(StudyResult):
    """The result of `solve`. Its `summary` has each agent's win rate, and its `gap` below the best possible one."""

    cells: list[ShortfallRow] = table()
    _optima: list[OptimumRow] = unreported()

    @property
    def optimum(self) -> float:
        """The best possible win rate, for the first player count and mode."""
        return self._optima[0].optimum

    @property
    def optima(self) -> "pd.DataFrame":
        """The best possible win rate for each player count and mode."""
        return data_frame(self._optima, [*_PARTY, "optimum"])

    @property
    def openings(self) -> "pd.DataFrame":
        """Every first action and draw, with the chance to win if the best possible play follows it."""
        rows = [best.to_dict() | opening._asdict() for best in self._optima for opening in best.openings]
        return data_frame(rows, [*_PARTY, *FirstChoice._fields])

    @cached_property
    def tables(self) -> "dict[str, pd.DataFrame]":
        """The tables `cells`, `optima` and `openings`."""
        cells = data_frame(self.cells, _PARTY + _AGENT_COLUMNS)
        return {"cells": cells, "optima": self.optima, "openings": self.openings}

    def to_dict(self) -> dict[str, Any]:
        """Return the data that the command prints with `--json`."""
        optima = [best.to_dict() | {"openings": [first._asdict() for first in best.openings]} for best in self._optima]
        return {"optimum": self.optimum, "optima": optima, **super().to_dict()}

    def _describe(self) -> Document:
        findings = [best.finding() for best in self._optima]
        return Document(
            f"{self.title}: the best possible play", findings, [self._agents(best) for best in self._optima]
        )

    def _agents(self, best: OptimumRow) -> TextTable | Gallery:
        """Return a table and a chart of the agents for one player count and mode, or only a chart if none played."""
        rows = sorted((row.played for row in self.cells if row.best is best), key=lambda row: -row.win_rate.value)
        dots = [Dot("best play", Estimate(Unit.RATE, best.optimum).exact(), faint=True)]
        charts = dot_chart(best.party, "win rate", dots + [Dot(row.cell.agent, row.win_rate) for row in rows])
        columns: Columns[WinRateRow] = {
            "agent": lambda row: row.cell.agent,
            **WinRates.columns,
            "points below the best": lambda row: f"{100 * (best.optimum - row.win_rate.value):z.1f}",
        }
        return TextTable.of(rows, columns, title=best.party, charts=charts) if rows else Gallery(charts)


@with_play_options(players=1, mode="normal", agent=None)
def solve(scenario: ScenarioLike, **options: Unpack[StudyOptions]) -> SolveResult:
    """Calculate the exact win rate of the best possible play, and measure how far each agent falls short of it.

    Args:
        scenario: A file or a `Scenario`. It must be small and on one terrain, with no cards kept and no `position`.
        **options: The shared options, such as `out`; see docs/api.md. By default every agent plays 10,000 games. With
            `games=0`, no agent plays.

    Returns:
        The best possible win rate for each player count and mode, beside each agent's win rate.

    Raises:
        InputError: If the scenario is too large, or has decisions that the solver does not handle.

    Example:
        This deck has three cards with a star and one Curse card. The game is won if the first card drawn has a star.

        >>> from pathlib import Path
        >>> _ = Path("leap.toml").write_text('''
        ... format = 1
        ... include = []
        ... rules.skill_hand = 0
        ... deck.common = { "*" = 3 }
        ... curses.gap = { start = "010", route = ["cliff.climb"] }
        ... [cards.cliff]
        ... kind = "terrain"
        ... number = "010"
        ... actions.climb = { cost = 1, need = 1, locked = true, success = ["lift gap"], failure = ["doom gap"] }
        ... ''')
        >>> round(sim7c.solve("leap.toml", games=0).optimum, 6)
        0.75
    """
    agents_play = options["games"] != 0
    options["games"] = options["games"] if agents_play else None
    with StudySession("solve", options, default_games=DEFAULT_GAMES) as session:
        session.budget = session.budget if agents_play else Budget(0)
        loaded = session.load(scenario)
        cells = session.cells([loaded], default_agents=loaded.content.agents)
        parties = dict.fromkeys((cell.players, cell.mode) for cell in cells)
        problems = {party: cancellable(Problem, loaded, *party) for party in parties}
        scale = session.start(cells)
        optima = {}
        for (players, mode), problem in problems.items():
            optimum, openings = cancellable(problem.solve)
            optima[players, mode] = OptimumRow(
                curse=loaded.name, players=players, mode=mode, optimum=optimum, openings=openings
            )
        variants = [Variant(cell) for cell in cells] if agents_play else []
        scale.play(variants, session.budget)
        played = [WinRateRow.of(variant.cell.key, session.runner.tally(variant)) for variant in variants]
        rows = [ShortfallRow.of(row, optima[row.cell.players, row.cell.mode]) for row in played]
        rates = [row.win_rate for row in played]
        return session.finish(SolveResult, precise=rates, cells=rows, _optima=list(optima.values()))
