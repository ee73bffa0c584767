"""Cells with some values changed, built only where they are played: on a worker, and not at all if a study resumes.

The process keeps its latest baselines, which are cells with no changes, and their games. So a second question about
the same scenario neither builds nor plays them again.
"""

import copy
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from sim7c.content.language.weights import Agent
from sim7c.content.scenario import Scenario
from sim7c.content.setup import combined_agent
from sim7c.latest import Latest

if TYPE_CHECKING:
    from sim7c.engine.games import Cell

Rows = NDArray[Any]

_BASELINES_KEPT = 8  # each holds some megabytes
_SERIES_KEPT = 8  # for each baseline: one for each seed, strain and kind of score
_GAMES_KEPT = 1 << 16  # the first so many of a series


class _Series:
    """The rows of a cell's first games, as far as they have been played. Threads may fill different parts at once."""

    def __init__(self, row: np.dtype[Any]) -> None:
        self._rows, self._known = np.empty(_GAMES_KEPT, row), np.zeros(_GAMES_KEPT, bool)

    def rows(self, play: Callable[[int, int], Rows], first: int, count: int) -> Rows:
        missing = first + np.flatnonzero(~self._known[first : first + count])
        if len(missing):
            start, end = int(missing[0]), int(missing[-1]) + 1
            self._rows[start:end] = play(start, end - start)
            self._known[start:end] = True
        return self._rows[first : first + count].copy()


@dataclass(eq=False)
class Edited:
    """A scenario and overrides, which the cells of several player counts or modes may share."""

    base: Scenario
    changes: tuple[str, ...]
    _unplanned: "dict[tuple[int, str, str], Cell]" = field(default_factory=dict, init=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return Edited, (self.base, self.changes)

    @cached_property
    def scenario(self) -> Scenario:
        """The scenario with the changes made."""
        return self.base.changed(self.changes)

    def cell(self, players: int, mode: str, agent: str) -> "Cell":
        """A cell whose agent has yet to plan. Its tables are built once, however many agents are to play them."""
        from sim7c.engine.games import Cell

        key = players, mode, agent
        if key not in self._unplanned:
            self._unplanned[key] = Cell(self.scenario, *key)
        return copy.copy(self._unplanned[key])


@dataclass(eq=False)
class Variant:
    """The recipe for one cell, which is built when it is first needed."""

    edited: Edited
    players: int
    mode: str
    agent: str
    weights: Agent | None = None  # in place of that agent's own
    _played: Latest[tuple[int, int, bool], _Series] | None = field(default=None, init=False)  # if it is a baseline

    def __reduce__(self) -> tuple[Any, ...]:
        return Variant, (self.edited, self.players, self.mode, self.agent, self.weights)

    @property
    def fingerprint(self) -> str:
        """A text that holds everything that decides its games."""
        return repr((self.edited.base.digest, self.edited.changes, self.players, self.mode, self.agent, self.weights))

    @cached_property
    def slow(self) -> bool:
        """As `Cell.slow`, or true if a change may make it so."""
        changed = any("rollouts" in change for change in self.edited.changes)
        return changed or (self.weights or combined_agent(self.edited.base.content, self.agent)).rollouts > 0

    def built(self) -> "Cell":
        """Return the cell, ready to play."""
        return self._cell

    def rows(self, seed: int, first: int, count: int, added_strain: int = 0, *, weighted: bool) -> Rows:
        """Return the rows of some games, as `Cell.play` gives them. A baseline plays only those that it lacks."""
        from sim7c.engine.games import ROW

        def play(start: int, games: int) -> Rows:
            return self._cell.play(seed, start, games, added_strain, weighted=weighted).rows

        if self._played is None or first + count > _GAMES_KEPT:
            return play(first, count)
        return self._played.get((seed, added_strain, weighted), partial(_Series, ROW)).rows(play, first, count)

    @cached_property
    def _cell(self) -> "Cell":
        cell = self.edited.cell(self.players, self.mode, self.agent)
        cell.weights = self.weights or cell.weights
        cell.prepare()  # once here, and not by each thread that is given a block
        return cell


_baselines = Latest[str, Variant](_BASELINES_KEPT)


def as_baseline(variant: Variant) -> Variant:
    """Return the variant that the process keeps for the same games, which is this one if it has none."""

    def adopted() -> Variant:
        variant._played = Latest(_SERIES_KEPT)
        return variant

    return _baselines.get(variant.fingerprint, adopted)


def forget_baselines() -> None:
    """Drop the baselines that are kept, as a benchmark must before it times a first question."""
    _baselines.clear()
