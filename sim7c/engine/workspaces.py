"""Working memory for one thread: the records of a batch, packed for the compiled loop or as objects for Python's."""

from collections.abc import Mapping
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from sim7c.agents.plan import Plan
from sim7c.agents.state import AgentState, Cache
from sim7c.compiler.intrinsics import zero_row
from sim7c.engine.lookahead import RolloutState
from sim7c.engine.loop import ENTRY, Batch, Row, play_batch
from sim7c.kernel.legal import ChoiceList
from sim7c.kernel.state import LOG_SLOTS, GameState, GameStatistics, Log
from sim7c.tables.layout import Tables
from sim7c.tables.records import Record, address, allocate, blank, pack_row, slots, view


class Workspace(Protocol):
    """Plays games, and holds what they counted and logged."""

    def play(
        self,
        seed: int,
        first: int,
        count: int,
        *,
        log_from: int | None = None,
        added_strain: int = 0,
        weighted: bool = False,
    ) -> NDArray[Any]:
        """Return the rows of at most BATCH_SLOTS games. With `log_from`, their events are logged from that one on."""

    def take_tally(self, lengths: Mapping[str, int]) -> dict[str, NDArray[Any]]:
        """The counts since the last call: for each named row of the tally, its first so many entries."""

    def logged(self) -> tuple[int, NDArray[np.int32]]:
        """Return the number of events in the game, and those of them that the log holds."""

    def records(self, tables: Tables, plan: Plan) -> tuple[GameState, AgentState]:
        """The game and the agent's state, for Python to read and write between calls while the workspace lasts."""


def _linked(record: type[Record], **links: NDArray[Any]) -> NDArray[Any]:
    memory = allocate(record)
    for name, target in links.items():
        memory[name] = address(target)
    return memory


class CompiledWorkspace:
    """Every record that is linked to is kept here, which keeps it alive."""

    def __init__(self, tables: NDArray[Any], plan: NDArray[Any]) -> None:
        self._constants = tables, plan
        self._tally, self._log = _linked(GameStatistics), _linked(Log)
        self._cache, self._choices = _linked(Cache), _linked(ChoiceList)
        self._game = _linked(GameState, tables=tables, tally=self._tally, log=self._log)
        self._agent = _linked(AgentState, plan=plan, cache=self._cache, choices=self._choices)
        self._trial_tally = _linked(GameStatistics)
        self._trial = _linked(GameState, tables=tables, tally=self._trial_tally, log=self._log)
        self._twin = _linked(AgentState, plan=plan, cache=self._cache, choices=self._choices)
        self._rollout = _linked(RolloutState, game=self._trial, agent=self._twin)
        self._batch = _linked(Batch, game=self._game, agent=self._agent, rollout=self._rollout)

    def play(
        self,
        seed: int,
        first: int,
        count: int,
        *,
        log_from: int | None = None,
        added_strain: int = 0,
        weighted: bool = False,
    ) -> NDArray[Any]:
        self._batch["seed"], self._batch["first"], self._batch["count"] = seed, first, count
        self._batch["added_strain"], self._batch["weighted"] = added_strain, weighted
        self._game["logging"], self._log["first"], self._log["count"] = log_from is not None, log_from or 0, 0
        ENTRY.load()(address(self._batch))
        return self._batch["rows"][:count].copy()

    def take_tally(self, lengths: Mapping[str, int]) -> dict[str, NDArray[Any]]:
        taken = {name: self._tally[name][:length].copy() for name, length in lengths.items()}
        for name, length in lengths.items():
            self._tally[name][:length] = 0
        return taken

    def logged(self) -> tuple[int, NDArray[np.int32]]:
        count = int(self._log["count"])
        return count, self._log["entries"].reshape(-1, 5)[: min(LOG_SLOTS, count - int(self._log["first"]))].copy()

    def records(self, tables: Tables, plan: Plan) -> tuple[GameState, AgentState]:
        game = view(GameState, self._game, tables=tables, log=view(Log, self._log))
        return game, view(AgentState, self._agent, plan=plan, choices=view(ChoiceList, self._choices))


def new_game(tables: Tables) -> GameState:
    """Return a game for the interpreted kernel, not yet set up."""
    return blank(GameState, tables=tables, tally=blank(GameStatistics), log=blank(Log))


def new_agent(plan: Plan) -> AgentState:
    return blank(AgentState, plan=plan, cache=blank(Cache), choices=blank(ChoiceList))


class InterpretedWorkspace:
    """The same loop, run by Python."""

    def __init__(self, tables: Tables, plan: Plan) -> None:
        game, agent = new_game(tables), new_agent(plan)
        trial, twin = new_game(tables), blank(AgentState, plan=plan, cache=agent.cache, choices=agent.choices)
        self._batch = blank(Batch, game=game, agent=agent, rollout=blank(RolloutState, game=trial, agent=twin))

    def play(
        self,
        seed: int,
        first: int,
        count: int,
        *,
        log_from: int | None = None,
        added_strain: int = 0,
        weighted: bool = False,
    ) -> NDArray[Any]:
        batch, log = self._batch, self._batch.game.log
        batch.seed, batch.first, batch.count = seed, first, count
        batch.added_strain, batch.weighted = added_strain, weighted
        batch.game.logging, log.first, log.count = log_from is not None, log_from or 0, 0
        play_batch(batch)
        return pack_row(Row, batch.rows[:count])

    def take_tally(self, lengths: Mapping[str, int]) -> dict[str, NDArray[Any]]:
        taken = {}
        for name, length in lengths.items():
            row, element = getattr(self._batch.game.tally, name), slots(GameStatistics)[name].element
            taken[name] = np.array(row[:length], element) if element is np.int64 else pack_row(element, row[:length])
            zero_row(row, length)
        return taken

    def logged(self) -> tuple[int, NDArray[np.int32]]:
        log = self._batch.game.log
        return log.count, np.array(log.entries[: 5 * min(LOG_SLOTS, log.count - log.first)], np.int32).reshape(-1, 5)

    def records(self, tables: Tables, plan: Plan) -> tuple[GameState, AgentState]:
        return self._batch.game, self._batch.agent
