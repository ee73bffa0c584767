"""`route`: the chance to live through a list of actions."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from sim7c import limits
from sim7c.analysis import routes as analysis
from sim7c.content.readers.routes import Route, RouteLike, read_route
from sim7c.content.scenario import ScenarioLike, load
from sim7c.notes import warn
from sim7c.odds.position import Faces, KnownCards, Position, position
from sim7c.report import odds_words
from sim7c.report.words import counted, percent, percent_range
from sim7c.runner import choices
from sim7c.runner.intervals import wilson
from sim7c.runner.pool import Pool
from sim7c.runner.progress import progress_bar
from sim7c.runner.routes import Walked, plan, unseen_discards, walk
from sim7c.runner.stopping import Budget

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

_GAMES = 1_000_000
_FIGURES = dict.fromkeys(("alive", "cards_left", "success", "tries"), float)  # None, where no game got, becomes NaN


@dataclass(frozen=True, eq=False, repr=False)
class RouteResult:
    """A route, played for each player count and mode. `survival`, `low` and `high` are those of the first."""

    _route: Route
    _cells: tuple[tuple[Position, Walked], ...]
    _budget: Budget
    _left: int | None

    @property
    def survival(self) -> float:
        """The share of games not lost."""
        return float(analysis.summary(self._cells[0][1])["survival"])

    @property
    def low(self) -> float:
        """The lower end of its 95% interval."""
        return float(analysis.summary(self._cells[0][1])["low"])

    @property
    def high(self) -> float:
        """The upper end."""
        return float(analysis.summary(self._cells[0][1])["high"])

    @property
    def summary(self) -> "pd.DataFrame":
        """A row for each player count and mode."""
        return _frame([{**_cell(here), **analysis.summary(walked)} for here, walked in self._cells])

    @property
    def steps(self) -> "pd.DataFrame":
        """A row for each cell and each row of the route."""
        steps = self._route.steps
        rows = [{**_cell(here), **row} for here, walked in self._cells for row in analysis.by_step(walked, steps)]
        return _frame(rows).astype(_FIGURES)

    @property
    def actions(self) -> "pd.DataFrame":
        """As `steps`, with a row for the start and for each repeat."""
        steps = self._route.steps
        rows = [{**_cell(here), **row} for here, walked in self._cells for row in analysis.by_action(walked, steps)]
        return _frame(rows).astype(_FIGURES)

    @property
    def notes(self) -> list[str]:
        """What the figures rest on, and anything that cut a run short."""
        notes = ["Played with the deck's faces alone: no card is kept, and no item or skill is used but as listed."]
        if any(step.recover for step in self._route.steps):
            notes.append("Assumed: a recovery returns random cards, Curse cards too.")
        for here, walked in self._cells:
            notes += odds_words.assumed(here)
            if stalled := analysis.summary(walked)["stalled"]:
                notes.append(
                    f"{_name(here)}: {counted(stalled, 'game')} stalled after {limits.TRIES:,} tries of one action; "
                    "they count as alive."
                )
            if not self._budget.met(wilson(walked.alive[-1], walked.games).half_width):
                notes.append(f"{_name(here)}: the games ran out before the precision was reached.")
        return list(dict.fromkeys([*notes, *self.input_notes]))

    @property
    def input_notes(self) -> list[str]:
        """Those of the notes that name what the route's file holds and was not read. They are logged too."""
        return list(self._route.notes)

    def plot(self) -> "Figure":
        """Survival, success and the deck's size along the route."""
        from sim7c.report.odds_figures import route_course

        actions = self.actions
        tables = {
            _name(here): actions[(actions["players"] == here.players) & (actions["mode"] == here.mode.name)]
            for here, _ in self._cells
        }
        title = self._headlines()[0] if len(self._cells) == 1 else "The route, by player count and mode"
        return route_course(tables, title=title, footnote=" ".join(self.notes))

    def to_dict(self) -> dict[str, Any]:
        """What `sim7c route --json` prints: the first cell's keys, and every cell under `cells`."""
        cells = [
            {
                **_cell(here),
                "position": odds_words.described(here, unseen=unseen_discards(here, self._left)),
                **analysis.summary(walked),
                "seconds": walked.seconds,
                "steps": analysis.by_step(walked, self._route.steps),
            }
            for here, walked in self._cells
        ]
        return {**cells[0], "cells": cells, "notes": self.notes}

    def _headlines(self) -> list[str]:
        summaries = [(here, analysis.summary(walked)) for here, walked in self._cells]
        return [
            f"{_name(here)}: {percent(row['survival'], 2)} survive ({percent_range(row['low'], row['high'])})"
            for here, row in summaries
        ]

    def __repr__(self) -> str:
        return "\n".join(self._headlines())


def _cell(here: Position) -> dict[str, Any]:
    return {"players": here.players, "mode": here.mode.name}


def _name(here: Position) -> str:
    return f"{counted(here.players, 'player')}, {here.mode.name}"


def _frame(rows: list[dict[str, Any]]) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(rows)


def route(
    steps: RouteLike,
    *,
    sheet: str | None = None,
    players: choices.PlayerCounts = 1,
    mode: choices.Names = "normal",
    curse_count: int | None = None,
    deck: Faces | None = None,
    pile: Faces = "",
    held: Faces = "",
    extra: Faces = "",
    left: int | None = None,
    games: int | None = None,
    precision: float | None = None,
    seed: int = 0,
    threads: int | None = None,
    cluster: str | None = None,
    scenario: ScenarioLike = "base",
    overrides: Iterable[str] = (),
    progress: bool = False,
) -> RouteResult:
    """Play a route from a file, a DataFrame, or a list of steps such as `"Hunt: 3/2 recover=9 repeat=3"`.

    docs/routes.md describes each option.
    """
    budget, seed = Budget.of(games, precision, default=_GAMES), choices.checked_seed(seed)
    curse_count = None if curse_count is None else choices.whole_number("curse-count", curse_count, 0, limits.CURSES)
    left = None if left is None else choices.whole_number("left", left, 0, limits.DECK)
    loaded = load(scenario, overrides=overrides)
    headers = [source.header for source in loaded.provenance.sources]
    read = read_route(
        steps,
        sheet=sheet,
        own_columns=[name for header in headers for name in header.own_columns],
        own_sheets=[name for header in headers for name in header.own_sheets],
    )
    warn(*read.notes)
    known = KnownCards(deck=deck, pile=pile, held=held, extra=extra, curse_count=curse_count)
    counts, modes = choices.player_counts(players), choices.names("mode", mode)
    positions = [position(loaded, known, players=count, mode=name) for count in counts for name in modes]
    trips = {_name(here): (here, plan(read.steps, here, left=left)) for here in positions}
    with Pool(threads, cluster=cluster) as pool, progress_bar(progress) as report:
        cells = tuple(
            (here, walk(trip, budget, seed=seed, pool=pool, progress=report)) for here, trip in trips.values()
        )
    return RouteResult(read, cells, budget, left)
