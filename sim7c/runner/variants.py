"""Cells with some values changed, built only where they are played: on a worker, and not at all if a study resumes."""

import copy
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from sim7c.content.language.weights import Agent
from sim7c.content.scenario import Scenario
from sim7c.content.setup import combined_agent

if TYPE_CHECKING:
    from sim7c.engine.games import Cell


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

    @cached_property
    def _cell(self) -> "Cell":
        cell = self.edited.cell(self.players, self.mode, self.agent)
        cell.weights = self.weights or cell.weights
        _ = cell.plan  # made once here, and not by each thread that is given a block
        return cell
