"""Whole games, for the rest of the package: a cell is a scenario at one player count, in one mode, with one agent."""

import copy
import dataclasses
import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim7c.agents.plan import OPENING_PASS, Plan
from sim7c.agents.planning.assembly import derived_routes, make_plan
from sim7c.compiler import jit
from sim7c.content.scenario import Scenario
from sim7c.content.setup import combined_agent, combined_mode
from sim7c.engine.events import Narrator
from sim7c.engine.loop import BATCH_SLOTS, ENTRY, Row
from sim7c.engine.workspaces import CompiledWorkspace, InterpretedWorkspace, Workspace
from sim7c.kernel.state import RULES_VERSION, Outcome
from sim7c.latest import Latest
from sim7c.tables.build import with_routes
from sim7c.tables.patching import tables_for
from sim7c.tables.records import duplicate, layout, pack

__all__ = ["ROW", "RULES_VERSION", "Block", "Cell", "Counts", "Outcome", "load_engine"]

ROW = layout(Row)

_plans = Latest[object, Plan](32)  # a report asks several questions of the same cells


class Counts(NamedTuple):
    """Whole numbers that add up over games. They are the rows of `kernel.state.GameStatistics`, cut to the content."""

    actions: NDArray[Any]  # these two and `visits` are indexed as in `Cell.names`
    designs: NDArray[Any]
    deck_sizes: NDArray[np.int64]  # entry n sums the deck as action n + 1 begins; as long as the longest game
    stages: NDArray[Any]  # the start, and then each goal of the routes
    visits: NDArray[np.int64]


class Block(NamedTuple):
    """Games played: a `Row` each, and their counts."""

    rows: NDArray[Any]
    tally: Counts


def load_engine(before_compiling: Callable[[], None] = lambda: None) -> None:
    """Have the compiled loop ready. `before_compiling` is called if it must be built first."""
    ENTRY.load(before_compiling)


class Cell:
    """Ready to play, from any number of threads. Raises InputError if it cannot be played."""

    def __init__(self, scenario: Scenario, players: int, mode: str, agent: str, *, interpreted: bool = False) -> None:
        self.weights = combined_agent(scenario.content, agent)
        self.settings = combined_mode(scenario.content, mode)
        self.scenario, self.players, self.mode, self.agent = scenario, players, self.settings.name, agent
        self.built = tables_for(scenario, players, self.settings)
        if not all(self.built.routes):
            self.built = with_routes(self.built, derived_routes(self.built))
        self.names = self.built.names
        self._interpreted = interpreted
        self._idle: list[Workspace] = []

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_packed"} | {"_idle": []}

    @cached_property
    def plan(self) -> Plan:
        """What the agent knows."""
        return _plans.get((self.built.tables, repr(self.weights)), partial(make_plan, self.built, self.weights))

    @cached_property
    def _packed(self) -> tuple[NDArray[Any], NDArray[Any]]:
        return pack(self.built.tables), pack(self.plan)

    def prepare(self) -> None:
        """Make the plan and pack the records now, which would otherwise happen in the first game."""
        _ = self._packed

    def opening_with(self, choice: int, target: int = 0) -> "Cell":
        """The same cell, but each game's first action is this one where it is legal, aimed at that site if any."""
        other = copy.copy(self)
        vars(other).pop("fingerprint", None)
        other.plan = dataclasses.replace(self.plan, opening=choice or OPENING_PASS, opening_target=target)
        tables, plan = self._packed[0], duplicate(Plan, self._packed[1])
        plan["opening"], plan["opening_target"] = other.plan.opening, target
        other._packed, other._idle = (tables, plan), []
        return other

    def new_workspace(self) -> Workspace:
        """Working memory of its own, for one thread."""
        interpreted = self._interpreted or jit.interpreted()
        return InterpretedWorkspace(self.built.tables, self.plan) if interpreted else CompiledWorkspace(*self._packed)

    @property
    def slow(self) -> bool:
        """Whether its agent looks ahead, which makes a game take thousands of times as long."""
        return self.weights.rollouts > 0

    @cached_property
    def fingerprint(self) -> str:
        """A hash of all that decides its games."""
        return "".join(hashlib.sha256(record.data).hexdigest() for record in self._packed)

    def plays_like(self, other: "Cell") -> bool:
        """Whether the two have the same tables and plan, and so play the same games."""
        return all(np.array_equal(mine, theirs) for mine, theirs in zip(self._bytes, other._bytes, strict=True))

    @property
    def _bytes(self) -> list[NDArray[np.uint64]]:
        return [record.reshape(1).view(np.uint64) for record in self._packed]

    @contextmanager
    def _workspace(self) -> Iterator[Workspace]:
        try:
            workspace = self._idle.pop()
        except IndexError:
            workspace = self.new_workspace()
        yield workspace
        self._idle.append(workspace)

    def play(self, seed: int, first: int, count: int, added_strain: int = 0, *, weighted: bool = False) -> Block:
        """Play games `first` to `first + count - 1`. Each is the same in any batch. The seed is below 2**63.

        `weighted` changes nothing but the rows' scores; see scoring.py.
        """
        rows = np.empty(count, ROW)
        with self._workspace() as workspace:
            for done in range(0, count, BATCH_SLOTS):
                size = min(BATCH_SLOTS, count - done)
                rows[done : done + size] = workspace.play(
                    seed, first + done, size, added_strain=added_strain, weighted=weighted
                )
            return Block(rows, self._take_counts(workspace, rows))

    def log(self, seed: int, game: int) -> NDArray[np.int32]:
        """Play one game and return its raw events: a row of five numbers each, as in `kernel.log.LogEvent`."""
        windows: list[NDArray[np.int32]] = []
        seen, total = 0, 1
        with self._workspace() as workspace:
            while seen < total:
                self._take_counts(workspace, workspace.play(seed, game, 1, log_from=seen))
                total, window = workspace.logged()
                windows.append(window)
                seen += len(window)
        return np.concatenate(windows)

    def events(self, seed: int, game: int) -> list[dict[str, Any]]:
        """Play one game and return its events, with names in place of indices."""
        return Narrator(self.built).events(self.log(seed, game).tolist())

    def _take_counts(self, workspace: Workspace, rows: NDArray[Any]) -> Counts:
        lengths = {
            "actions": len(self.names.actions),
            "designs": len(self.names.designs),
            "deck_sizes": int(rows["actions"].max(initial=0)),
            "stages": 1 + self.built.tables.goal_count,
            "visits": len(self.names.sites),
        }
        return Counts(**workspace.take_tally(lengths))
