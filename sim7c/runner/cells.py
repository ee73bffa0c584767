"""A cell is one scenario, player count, mode and agent. Here cells are set up, and played to a budget."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim7c.content import setup
from sim7c.content.readers.agentfiles import with_agent_files
from sim7c.content.scenario import Scenario
from sim7c.errors import InputError
from sim7c.runner import choices
from sim7c.runner.counts import Counts
from sim7c.runner.findings import log_findings
from sim7c.runner.pool import Pool, Span, interruptibly
from sim7c.runner.progress import Progress, announce_compiling
from sim7c.runner.stopping import Budget

if TYPE_CHECKING:
    from sim7c.engine.games import Cell

Rows = NDArray[Any]
RowSink = Callable[[int, int, Rows], None]
"""Takes a cell's place, the number of a block's first game, and the block's rows."""


_NO_ACTION = "outside actions"


class Choice(NamedTuple):
    """What makes a cell."""

    scenario: Scenario
    players: int
    mode: str
    agent: str


@dataclass(frozen=True)
class Labels:
    """What the indices of a cell's rows and counts stand for. Index 0 is no site, or no action."""

    sites: list[str]  # card numbers
    site_names: list[str]
    actions: list[str]  # paths
    action_names: list[str]
    action_types: list[str]

    @classmethod
    def of(cls, cell: "Cell") -> "Labels":
        """The labels of a cell."""
        names = cell.names
        sites, actions = names.sites[1:], names.actions[1:]
        deeds = [one.id.rpartition(".")[2].replace("-", " ") for one in actions]
        areas = {f"areas.{key}.explore": area.name for key, area in cell.scenario.content.areas.items()}
        owners = [names.designs[one.design].name or areas.get(one.path) or one.id.partition(".")[0] for one in actions]
        return cls(
            sites=["", *(one.number for one in sites)],
            site_names=["no terrain", *(one.name for one in sites)],
            actions=["", *(one.path for one in actions)],
            action_names=[_NO_ACTION, *(f"{owner}: {deed}" for owner, deed in zip(owners, deeds, strict=True))],
            action_types=[_NO_ACTION, *(one.type for one in actions)],
        )


def grid(
    scenarios: Iterable[Scenario],
    *,
    players: choices.PlayerCounts | None,
    modes: choices.Names | None,
    agents: choices.Names,
) -> list[Choice]:
    """Every combination, checked before anything is compiled or played.

    Player counts that are too few for a mode are left out, as long as another count suits it. Without `players` and
    `modes`, they are those of the scenario's position, or else one player and normal.
    """
    agents = choices.names("agent", agents)
    found = []
    for scenario in (with_agent_files(one, agents) for one in scenarios):
        content = scenario.content
        if not scenario.curses:
            raise InputError(
                f"{scenario.provenance.label}: there is no curse to play (add [curses.ID], or use --curse)"
            )
        for agent in agents:
            setup.combined_agent(content, agent)
        counts = _player_counts(scenario, players)
        named = choices.names("mode", _usual_mode(scenario) if modes is None else modes)
        combined = {mode.name: mode for mode in map(partial(setup.combined_mode, content), named)}
        for count, mode, agent in product(counts, combined.values(), agents):
            if not 1 <= count < mode.min_players <= max(counts):
                setup.deck_faces(content, count, mode, len(scenario.curses))
                found.append(Choice(scenario, count, mode.name, agent))
    return found


def _usual_mode(scenario: Scenario) -> str:
    if not scenario.position or not scenario.position.mode:
        return "normal"
    try:
        return setup.combined_mode(scenario.content, scenario.position.mode).name
    except InputError as error:
        raise InputError(f"{scenario.provenance.position}: {error}") from None


def _player_counts(scenario: Scenario, players: choices.PlayerCounts | None) -> list[int]:
    position = scenario.position
    seated = len(position.players) - position.joined(scenario.content) if position and position.players else None
    counts = choices.player_counts((1 if seated is None else seated) if players is None else players)
    if seated is not None and counts != [seated]:
        raise InputError(f"{scenario.provenance.position}: it is a position for --players {seated}")
    return counts


def build(chosen: Iterable[Choice]) -> "list[Cell]":
    """The cells, with the engine ready to play them. The first call on a machine compiles it, and says so."""
    from sim7c.engine.games import Cell, load_engine

    cells = [Cell(*choice) for choice in chosen]
    log_findings(cell.scenario for cell in cells)
    interruptibly(lambda: load_engine(announce_compiling))
    for cell in cells:
        cell.play(0, 0, 0)  # the agent plans on first use, which is no part of the time spent playing
    return cells


def play(
    cells: "Sequence[Cell]", pool: Pool, *, seed: int, budget: Budget, progress: Progress, sink: RowSink | None = None
) -> list[Counts]:
    """Play each cell until the budget says to stop. The sink gets the rows, in the order of cells and games."""
    totals = [Counts() for _ in cells]
    expected = [budget.expected_total(0, 1)] * len(cells)
    done = 0
    for place, (cell, counts) in enumerate(zip(cells, totals, strict=True)):
        work = partial(_counted, cell, seed, sink is not None)
        while (total := budget.next_total(played := counts.games, counts.interval.half_width)) > played:
            expected[place] = max(total, budget.expected_total(played, counts.interval.half_width))
            for block in pool.play([Span(work, played, total - played, join=_joined)]):
                block_counts, rows = block.result
                counts.add(block_counts)
                if sink and rows is not None:
                    sink(place, block.first, rows)
                done += block.count
                progress(done, sum(expected))
        expected[place:] = [counts.games] * (len(cells) - place)
    return totals


def _counted(cell: "Cell", seed: int, with_rows: bool, first: int, count: int) -> tuple[Counts, Rows | None]:
    block = cell.play(seed, first, count)
    return Counts.of(block, first), block.rows if with_rows else None


def _joined(earlier: tuple[Counts, Rows | None], later: tuple[Counts, Rows | None]) -> tuple[Counts, Rows | None]:
    (counts, rows), (more_counts, more_rows) = earlier, later
    counts.add(more_counts)
    return counts, None if rows is None or more_rows is None else np.concatenate([rows, more_rows])
