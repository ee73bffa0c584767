"""`route`: the chance to live through a list of actions."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Unpack

from sim7c import limits
from sim7c.cancellation import cancellable
from sim7c.companion import route_rows as analysis, wording as odds_words
from sim7c.companion.route_games import RouteCounts, plan, play_route, unseen_discards
from sim7c.companion.table import checked_curses, files_among, naming_the_file
from sim7c.content.readers.routes import Route, RouteLike, read_route
from sim7c.content.readers.tablefiles import TableLike, read_table
from sim7c.content.scenario import Scenario, ScenarioLike
from sim7c.errors import InputError
from sim7c.notes import warn
from sim7c.odds.position import DeckState, Faces, KnownCards, position
from sim7c.outputs import Target
from sim7c.report import Outputs
from sim7c.report.results import PAGES, SavedResult, checked_outputs, data_frame
from sim7c.runner import Budget, arguments, with_play_options
from sim7c.runner.fingerprints import fingerprint
from sim7c.runner.options import SamplingOptions
from sim7c.runner.session import StudySession
from sim7c.stats.intervals import wilson
from sim7c.words import counted, percent, percent_range

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

_GAMES = 1_000_000
_FIGURES = dict.fromkeys(("alive", "cards_left", "success", "tries"), float)  # NaN at steps that no game reached


@dataclass(frozen=True, eq=False, repr=False)
class RouteResult(SavedResult):
    """A route, played for each player count and mode. `survival`, `low` and `high` are those of the first."""

    ENDINGS: ClassVar[tuple[str, ...]] = (*SavedResult.ENDINGS, *PAGES)

    _route: Route
    _cells: tuple[tuple[DeckState, RouteCounts], ...]
    _budget: Budget
    _left: int | None
    _sources: tuple[Scenario | Path, ...]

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
        """The upper end of that interval."""
        return float(analysis.summary(self._cells[0][1])["high"])

    @property
    def summary(self) -> "pd.DataFrame":
        """A row for each player count and mode."""
        return data_frame([{**_cell(here), **analysis.summary(played)} for here, played in self._cells])

    @property
    def steps(self) -> "pd.DataFrame":
        """A row for each cell and each row of the route."""
        steps = self._route.steps
        rows = [{**_cell(here), **row} for here, played in self._cells for row in analysis.by_step(played, steps)]
        return data_frame(rows).astype(_FIGURES)

    @property
    def actions(self) -> "pd.DataFrame":
        """As `steps`, with a row for the start and for each repeat."""
        steps = self._route.steps
        rows = [{**_cell(here), **row} for here, played in self._cells for row in analysis.by_action(played, steps)]
        return data_frame(rows).astype(_FIGURES)

    @property
    def notes(self) -> list[str]:
        """Sentences on what the figures assume, and on anything that cut the run short."""
        notes = ["Played with the deck's faces alone: no card is kept, and no item or skill is used but as listed."]
        if any(step.recover for step in self._route.steps):
            notes.append("Assumed: a recovery returns random cards, Curse cards too.")
        for here, played in self._cells:
            notes += odds_words.assumed(here)
            if stalled := analysis.summary(played)["stalled"]:
                notes.append(
                    f"{_name(here)}: {counted(stalled, 'game')} stalled after {limits.TRIES:,} tries of one action; "
                    "they count as alive."
                )
            if not self._budget.met(wilson(played.alive[-1], played.games).half_width):
                notes.append(f"{_name(here)}: the games ran out before the precision was reached.")
        return list(dict.fromkeys([*notes, *self.input_notes]))

    @property
    def input_notes(self) -> list[str]:
        """The notes that name what was ignored in the route's file. They are logged too."""
        return list(self._route.notes)

    def plot(self) -> "Figure":
        """Return a figure of survival, success and the deck's size along the route."""
        from sim7c.companion.charts import route_course

        actions = self.actions
        tables = {
            _name(here): actions[(actions["players"] == here.players) & (actions["mode"] == here.mode.name)]
            for here, _ in self._cells
        }
        title = self._headlines()[0] if len(self._cells) == 1 else "The route, by player count and mode"
        return route_course(tables, title=title, footnote=" ".join(self.notes))

    def to_dict(self) -> dict[str, Any]:
        """Return what `sim7c route --json` prints: the first cell's keys, and every cell under `cells`."""
        cells = [
            {
                **_cell(here),
                "position": odds_words.described(here, unseen=unseen_discards(here, self._left)),
                **analysis.summary(played),
                "seconds": played.seconds,
                "steps": analysis.by_step(played, self._route.steps),
            }
            for here, played in self._cells
        ]
        return {**cells[0], "cells": cells, "notes": self.notes}

    def _inputs(self) -> Iterable[Scenario | Path]:
        return self._sources

    def _write(self, path: Target, ending: str) -> Path:
        if ending not in PAGES:
            return super()._write(path, ending)
        from sim7c.companion.answer_page import answer_page

        positions = [here for here, _ in self._cells]
        subtitle = odds_words.described(positions[0], unseen=unseen_discards(positions[0], self._left))
        return answer_page(subtitle, self._headlines(), self.plot(), self.steps, self.notes, positions).save(path)

    def _headlines(self) -> list[str]:
        summaries = [(here, analysis.summary(played)) for here, played in self._cells]
        return [
            f"{_name(here)}: {percent(row['survival'], 2)} survive ({percent_range(row['low'], row['high'])})"
            for here, row in summaries
        ]

    def __repr__(self) -> str:
        return "\n".join(self._headlines())


def _cell(here: DeckState) -> dict[str, Any]:
    return {"players": here.players, "mode": here.mode.name}


def _name(here: DeckState) -> str:
    return f"{counted(here.players, 'player')}, {here.mode.name}"


@with_play_options()
def route(
    steps: RouteLike,
    *,
    sheet: str | None = None,
    table: TableLike | None = None,
    curse_count: int | None = None,
    deck: Faces | None = None,
    pile: Faces = "",
    held: Faces = "",
    extra: Faces = "",
    left: int | None = None,
    scenario: ScenarioLike = "base",
    out: Outputs = None,
    **options: Unpack[SamplingOptions],
) -> RouteResult:
    """Play a route from a file, a DataFrame, or a list of steps such as `"Hunt: 3/2 recover=9 repeat=3"`.

    docs/content.md describes the steps, and docs/commands.md the options.
    """
    curse_count, file = checked_curses(curse_count), read_table(table)
    left = None if left is None else arguments.whole_number("left", left, 0, limits.DECK)
    with StudySession("route", options) as session:
        budget, loaded = session.set_budget(_GAMES), session.load(scenario)
        if loaded.content.rules.strain:
            cause = "a route is played without strain (list its discards as steps, or play whole games with `run`)"
            raise InputError(loaded.fault(("rules", "strain"), cause))
        read = cancellable(partial(_read, steps, sheet, loaded))
        known = KnownCards(deck=deck, pile=pile, held=held, extra=extra, curse_count=curse_count).over(file)
        counts = arguments.player_counts(file.players if options["players"] is None else options["players"])
        modes = arguments.names("mode", file.mode if options["mode"] is None else options["mode"])
        with naming_the_file(table, file, loaded):
            positions = [position(loaded, known, players=count, mode=name) for count in counts for name in modes]
        trips = {_name(here): (here, cancellable(partial(plan, read.steps, here, left=left))) for here in positions}
        inputs: tuple[Scenario | Path, ...] = (loaded, *files_among(steps, table))
        outputs = checked_outputs(out, inputs, RouteResult.ENDINGS, force=options["force"])
        pool = session.open_pool((), outputs, route=fingerprint([repr(trip) for _, trip in trips.values()]))
        play = partial(play_route, budget=budget, seed=session.seed, pool=pool, progress=session.progress)
        cells = tuple(
            (here, play(trip, labels=_cell(here), later=len(trips) - number))
            for number, (here, trip) in enumerate(trips.values(), 1)
        )
        return session.save(RouteResult(read, cells, budget, left, inputs))


def _read(steps: RouteLike, sheet: str | None, scenario: Scenario) -> Route:
    """Read the route, and log what it ignores. The scenario's files may name columns and sheets to pass over."""
    headers = [source.header for source in scenario.provenance.sources]
    read = read_route(
        steps,
        sheet=sheet,
        own_columns=[name for header in headers for name in header.own_columns],
        own_sheets=[name for header in headers for name in header.own_sheets],
    )
    warn(*read.notes)
    return read
