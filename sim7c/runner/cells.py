"""Building cells, and playing each until its budget of games is met."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from sim7c.cancellation import cancellable, interruptibly
from sim7c.runner.blocks import Span
from sim7c.runner.counts import Counts
from sim7c.runner.findings import log_findings
from sim7c.runner.pool import Pool
from sim7c.runner.progress import ProgressTracker, announce_compiling, rate_estimate
from sim7c.runner.specs import CellSpec
from sim7c.runner.stopping import Budget

if TYPE_CHECKING:
    from sim7c.engine.games import Cell

Rows = NDArray[Any]
RowSink = Callable[[int, int, Rows], None]
"""Takes a cell's index, the number of a block's first game, and the block's rows."""

_NO_ACTION = "outside actions"
_TABLES_KEPT = 32  # cells whose tables are kept from when they are checked until they are played


@dataclass(frozen=True)
class Labels:
    """What the indices of a cell's rows and counts stand for. Index 0 is no site, or no action."""

    sites: list[str]  # card numbers
    site_names: list[str]
    actions: list[str]  # paths
    action_names: list[str]
    action_types: list[str]
    goals: list[int] = field(default_factory=list)  # the action of each stage from 1; the first release saved none

    @classmethod
    def of(cls, cell: "Cell") -> "Labels":
        """Read the labels from a built cell."""
        names = cell.names
        sites, actions = names.sites[1:], names.actions[1:]
        verbs = [one.id.rpartition(".")[2].replace("-", " ") for one in actions]
        areas = {f"areas.{key}.explore": area.name for key, area in cell.scenario.content.areas.items()}
        owners = [names.designs[one.design].name or areas.get(one.path) or one.id.partition(".")[0] for one in actions]
        return cls(
            sites=["", *(one.number for one in sites)],
            site_names=["no terrain", *(one.name for one in sites)],
            actions=["", *(one.path for one in actions)],
            action_names=[_NO_ACTION, *(f"{owner}: {verb}" for owner, verb in zip(owners, verbs, strict=True))],
            action_types=[_NO_ACTION, *(one.type for one in actions)],
            goals=[action for route in cell.built.routes for action in route],
        )


def load_engine() -> None:
    """Make the compiled engine ready. The first call on a machine compiles it, and logs a notice."""

    def load() -> None:
        from sim7c.engine import games

        games.load_engine(announce_compiling)

    interruptibly(load)


def build(spec: CellSpec) -> "Cell":
    """Return one cell, ready to play, after logging what `check` finds in its scenario."""
    cell = _with_tables(spec)
    log_findings([spec.scenario])
    load_engine()
    return _planned(cell)


class CellQueue:
    """The cells of a run, which are played one after another.

    Every cell's tables are built at once, so that bad input is refused before any game. Its agent's plan and its
    working memory, some megabytes, exist only while it is played.
    """

    def __init__(self, specs: Iterable[CellSpec]) -> None:
        self.specs = list(specs)
        self.labels: list[Labels] = []
        self.seconds = 0.0  # spent playing, which leaves out building
        self.totals: list[Counts] = []  # of each cell that has games so far
        self._kept: dict[int, Cell] = {}
        for index, spec in enumerate(self.specs):
            cell = _with_tables(spec)
            labels = Labels.of(cell)
            self.labels.append(self.labels[-1] if self.labels[-1:] == [labels] else labels)
            if index < _TABLES_KEPT:
                self._kept[index] = cell

    def play(
        self,
        pool: Pool,
        *,
        seed: int,
        budget: Budget,
        progress: ProgressTracker,
        sink: RowSink | None = None,
        later: int = 0,
    ) -> list[Counts]:
        """Play each cell until the budget is met, and return its counts. The sink gets the games' rows in order.

        The progress updates allow for `later` more games, which the call expects to play after these cells.
        """
        expected_each = budget.expected_total(0, 1)
        for index, spec in enumerate(self.specs):
            cell = _planned(self._kept.pop(index) if index in self._kept else _with_tables(spec))
            work, counts = partial(_counted, cell, seed, sink is not None), Counts()
            in_later_cells = expected_each * (len(self.specs) - index - 1) + later
            start = time.perf_counter()
            while (total := budget.next_total(played := counts.games, counts.interval.half_width)) > played:
                expected = max(total, budget.expected_total(played, counts.interval.half_width))
                for block in pool.play([Span(work, played, total - played, join=_joined)]):
                    block_counts, rows = block.result
                    counts.add(block_counts)
                    self.totals[index:] = [counts]
                    if sink and rows is not None:
                        sink(index, block.first, rows)
                    progress.estimate(index, partial(rate_estimate, spec.key._asdict(), counts.wins, counts.games))
                    progress.advance(block.count, remaining=expected - counts.games + in_later_cells)
            self.seconds += time.perf_counter() - start
            expected_each = counts.games
        return self.totals


def _with_tables(spec: CellSpec) -> "Cell":
    def make() -> "Cell":
        from sim7c.engine.games import Cell

        return Cell(*spec)

    return cancellable(make)


def _planned(cell: "Cell") -> "Cell":
    """Have the cell's agent make its plan now, which it would otherwise do in the first block."""
    cancellable(cell.prepare)
    return cell


def _counted(cell: "Cell", seed: int, with_rows: bool, first: int, count: int) -> tuple[Counts, Rows | None]:
    block = cell.play(seed, first, count)
    return Counts.of(block, first), block.rows if with_rows else None


def _joined(earlier: tuple[Counts, Rows | None], later: tuple[Counts, Rows | None]) -> tuple[Counts, Rows | None]:
    (counts, rows), (more_counts, more_rows) = earlier, later
    counts.add(more_counts)
    return counts, None if rows is None or more_rows is None else np.concatenate([rows, more_rows])
