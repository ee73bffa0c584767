"""`sim7c.route`: the chance to survive a list of actions."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from sim7c import limits, notes
from sim7c.cancellation import cancellable, interruptibly
from sim7c.companion import charts, wording
from sim7c.companion.route_games import PlayableRoute, plan
from sim7c.companion.route_rows import RouteRow, RouteStepRow
from sim7c.companion.table import CardOptions, TableResult, files_among, positions_at_table, with_table_options
from sim7c.compiler.vectors import LANES
from sim7c.content.language.header import OwnParts
from sim7c.content.readers.routes import Route, RouteLike, RouteStep, read_route
from sim7c.content.readers.tablefiles import read_table
from sim7c.content.scenario import Scenario
from sim7c.errors import InputError
from sim7c.lanes.routes import Lanes
from sim7c.odds.sampled import SAMPLES
from sim7c.outputs import Outputs
from sim7c.report import Columns, Document, Gallery, TextTable, claim_outputs, data_frame, estimate_columns
from sim7c.runner import LOST, Budget, Session, arguments, whole_number
from sim7c.runner.fingerprints import fingerprint
from sim7c.runner.options import SamplingOptions
from sim7c.runner.progress import announce_compiling
from sim7c.words import counted, digits_for, percent, percent_range

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_GAMES = 1_000_000


@dataclass(frozen=True, eq=False, repr=False)
class RouteResult(TableResult):
    """A route that was played for each combination of player count and mode.

    Attributes:
        input_notes: Notes on what was ignored in the route's file. They are also logged as warnings.
    """

    input_notes: list[str]
    _cells: Sequence[RouteRow]
    _budget: Budget

    @property
    def survival(self) -> float:
        """The share of games that reached the end of the route alive, for the first player count and mode."""
        return self._cells[0].survival.value

    @property
    def low(self) -> float:
        """The lower end of the 95% interval of `survival`."""
        return self._cells[0].survival.low

    @property
    def high(self) -> float:
        """The upper end of the 95% interval of `survival`."""
        return self._cells[0].survival.high

    @property
    def summary(self) -> "pd.DataFrame":
        """A table with the chance to survive for each player count and mode."""
        return data_frame(self._cells)

    @property
    def steps(self) -> "pd.DataFrame":
        """A table with a row for each step of the route, for each player count and mode."""
        return _step_frame((cell, row) for cell in self._cells for row in cell.steps)

    @property
    def actions(self) -> "pd.DataFrame":
        """A table like `steps`, but with a row for the start and one for each repeat of a step."""
        return _step_frame((cell, row) for cell in self._cells for row in cell.actions)

    @property
    def notes(self) -> list[str]:
        """Sentences on what the figures assume, and on anything that cut the games short."""
        found = ["Played with the deck's faces alone: no card is kept, and no item or skill is used but as listed."]
        if any(step.recover for step in self._cells[0].route):
            found.append("Assumed: a recovery returns random cards, Curse cards too.")
        for cell in self._cells:
            found += wording.assumptions(cell.position)
            if not cell.position.knowledge.held.total() and (cell.actions[0].cards_left or 0) < cell.position.cards:
                found.append("No card is taken to be in a hand or an item. Any that are make the risk higher.")
            if not cell.position.certain:
                found.append(f"The games start from {SAMPLES:,} decks, sampled from those that are still possible.")
            if cell.stalled:
                found.append(
                    f"{cell.name}: {counted(cell.stalled, 'game')} stalled after {limits.TRIES:,} tries of one action; "
                    "they count neither as survivors nor as losses."
                )
            if not self._budget.met(cell.survival.half_width):
                found.append(f"{cell.name}: the games ran out before the precision was reached.")
        return list(dict.fromkeys([*found, *self.input_notes]))

    def to_dict(self) -> dict[str, Any]:
        """Return the data that `--json` prints. The first player count and mode is repeated at the top level."""
        cells = [
            cell.to_dict()
            | {"position": cell.heading, "seconds": cell.seconds, "steps": [row.to_dict() for row in cell.steps]}
            for cell in self._cells
        ]
        return {**cells[0], "cells": cells, "notes": self.notes}

    def _document(self) -> Document:
        cells = self._cells
        answer = f"{cells[0].name}: {percent(self.survival, 2)} survive ({percent_range(self.low, self.high)})"
        subtitle = answer if len(cells) == 1 else "The route, by player count and mode"
        chart = Gallery([charts.route_chart(subtitle, cells)])
        return Document(
            "The chance to survive a route",
            [],
            [chart, *map(_step_table, cells), _survival_table(cells)],
            subtitle=subtitle,
            footer=self.notes,
            closing=[" ".join(note for note in self.notes if note not in self.input_notes)],
        )


class RouteOptions(SamplingOptions, CardOptions, total=False):
    """The options for simulating a fixed list of actions: where the cards are, and how the games are played."""


@with_table_options
def route(
    steps: RouteLike, *, sheet: str | None = None, out: Outputs = None, **options: Unpack[RouteOptions]
) -> RouteResult:
    """Estimate the chance to survive a fixed list of actions, using only the faces of the Action Deck.

    Args:
        steps: The route, as a spreadsheet file, a DataFrame, or a list of mappings or of phrases such as
            `"Hunt: 3/2 recover=9 repeat=3"`. docs/content.md describes the steps.
        sheet: The name of the sheet to read, if `steps` is a workbook.
        out: One or more files to save the result to.
        **options: Where the cards are, as for `table_cards`, and the shared options of docs/api.md. By default
            1,000,000 games are played.

    Returns:
        The chance to survive, and the figures for each step.

    Example:
        >>> sim7c.route(["Walk: 2 repeat=3"], deck="10x*", games=100).steps["cards_left"].tolist()
        [4.0]
    """
    file, discard_to = read_table(options["table"]), None
    if options["held_count"] or (file.held_count and options["held_count"] is None):
        raise InputError("held-count: a route needs the faces of the held cards (give them with --held)")
    # If the players did not count the Curse cards in the pile, each simulated game can discard its own random cards
    # until `left` remain. We then need no sample of possible decks.
    if options["pile_curses"] is None and file.pile_curses is None:
        discard_to = file.left if options["left"] is None else whole_number("left", options["left"], 0, limits.DECK)
        options["left"] = options["held_count"] = None
        file = file.model_copy(update={"left": None, "held_count": None})
    budget = replace(Budget.of(options["games"], options["precision"], default=DEFAULT_GAMES), multiple=LANES)
    with Session("route", options, budget) as session:
        loaded = session.load(options["scenario"])
        if loaded.content.rules.strain:
            cause = "a route is played without strain (list its discards as steps, or play whole games with `run`)"
            raise InputError(loaded.fault(("rules", "strain"), cause))
        read = cancellable(_read, steps, sheet, loaded)
        counts = arguments.player_counts(file.players if options["players"] is None else options["players"])
        modes = arguments.names("mode", file.mode if options["mode"] is None else options["mode"])
        positions = [
            # The simulated players never keep a drawn card, so do not assume that they hold any unknown cards.
            replace(start, held_unseen=0, assumes_full_hands=False)
            for start in positions_at_table(loaded, options, file, counts, modes)
        ]
        routes = [PlayableRoute(start, cancellable(plan, read.steps, start, left=discard_to)) for start in positions]
        inputs: list[Scenario | Path] = [loaded, *files_among(steps, options["table"])]
        outputs = claim_outputs(out, inputs, RouteResult.ENDINGS, force=options["force"])
        session.open((), outputs, route=fingerprint([repr(playable.trip) for playable in routes]))
        # Creating one `Lanes` object compiles the SIMD simulator if need be. Do it now, so that compiling does not
        # count as time spent playing.
        interruptibly(
            partial(
                Lanes, routes[0].trip, seed=0, before_compiling=partial(announce_compiling, "the simulator of routes")
            )
        )
        cells = [_play(playable, read.steps, session) for playable in session.progress.each(routes)]
        session.stop_playing()
        result = RouteResult(positions, inputs, list(read.notes), cells, budget)
        for target in outputs:
            cancellable(result._write, target)
        return result


def _read(steps: RouteLike, sheet: str | None, scenario: Scenario) -> Route:
    """Read the route, and log what was ignored in it. The scenario's files may name columns and sheets to skip."""
    ignored = OwnParts.of([source.header for source in scenario.provenance.sources])
    read = read_route(steps, sheet=sheet, ignored=ignored)
    notes.warn(*read.notes)
    return read


def _play(playable: PlayableRoute, steps: Sequence[RouteStep], session: Session) -> RouteRow:
    started, position = time.perf_counter(), playable.position
    (tally,) = session.runner.play([playable], session.budget)
    return RouteRow(
        players=position.players,
        mode=position.mode.name,
        survival=playable.survival(tally),
        games=tally.games,
        lost=tally.total("games", LOST),
        stalled=tally.stalled,
        revivals=int(tally.statistics["revivals"].sum()) / tally.games,
        position=position,
        heading=wording.position_text(position, unseen=playable.trip.actions[0].draw),
        route=steps,
        tally=tally,
        seconds=time.perf_counter() - started,
    )


def _step_frame(rows: Iterable[tuple[RouteRow, RouteStepRow]]) -> "pd.DataFrame":
    """Return steps as a DataFrame that starts with their player count and mode. A figure that is None becomes NaN."""
    frame = data_frame({"players": cell.players, "mode": cell.mode, **row.to_dict()} for cell, row in rows)
    return frame.astype(dict.fromkeys(("alive", "cards_left", "success", "tries"), float))


def _step_table(cell: RouteRow) -> TextTable:
    digits = min(digits_for(cell.survival.low, cell.survival.high), 2)
    columns: Columns[RouteStepRow] = {
        "action": lambda row: row.labels["action"],
        "draw/need": lambda row: f"{row.labels['draw']}/{row.labels['need']}",
        "times": lambda row: row.labels["repeat"],
        "tries": lambda row: "-" if row.tries is None else f"{row.tries:.1f}",
        "succeeds": lambda row: "-" if row.success is None else percent(row.success),
        "alive after": lambda row: percent(row.alive, digits),
        "cards left": lambda row: "-" if row.cards_left is None else f"{row.cards_left:.1f}",
    }
    retries = any(step.retry for step in cell.route)
    shown = {heading: entry for heading, entry in columns.items() if retries or heading != "tries"}
    return TextTable.of(cell.steps, shown, title=cell.heading)


def _survival_table(cells: Sequence[RouteRow]) -> TextTable:
    columns: dict[str, Any] = {
        "mode": lambda cell: cell.mode,
        "players": lambda cell: cell.players,
        **estimate_columns("survival", lambda cell: cell.survival),
        "games": lambda cell: f"{cell.games:,}",
    }
    if any(cell.revivals for cell in cells):
        columns["revivals a game"] = lambda cell: f"{cell.revivals:.3f}"
    if any(cell.stalled for cell in cells):
        columns["lost"] = lambda cell: f"{cell.lost:,}"
        columns["stalled"] = lambda cell: f"{cell.stalled:,}"
    return TextTable.of(cells, columns, title="Survival")
