"""The memory in which one thread plays games.

The compiled engine needs its records packed into NumPy memory, and the interpreted engine needs Python objects. Each
has a class here, and both follow the `Workspace` protocol.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray
from typing_extensions import override

from sim7c.agents.plan import Plan
from sim7c.agents.state import AgentState, Cache
from sim7c.compiler.intrinsics import zero_row
from sim7c.engine.lookahead import RolloutState
from sim7c.engine.loop import Batch, GameRow, play_batch
from sim7c.kernel.legal import ChoiceList
from sim7c.kernel.state import LOG_SLOTS, GameState, GameStatistics, Log
from sim7c.lru import keyed_cache
from sim7c.tables.layout import Tables
from sim7c.tables.records import Record, address, allocate, blank, pack_row, slots, view

# The workspaces that no thread is using, for each of the latest planners. See `borrowed`.
_idle = keyed_cache(32)


class LogRequest(NamedTuple):
    """Which events of a game to log.

    Attributes:
        first: The index of the first event to store.
        with_choices: Whether to log each decision too, which makes the game much slower.
    """

    first: int = 0
    with_choices: bool = False


class Workspace(Protocol):
    """The memory in which one thread plays games. It also holds their statistics and event log."""

    def switch_to(self, tables: Any, plan: Any) -> None:
        """Play with other rule tables and another plan from now on. The agent keeps its `Cache`."""

    def play(
        self, seed: int, first: int, count: int, added_strain: int, log: LogRequest | None, strained_clock: int = 0
    ) -> NDArray[Any]:
        """Play at most `BATCH_SLOTS` games, and return a `GameRow` for each.

        Events are logged only if `log` is given. `Batch` describes the two arguments that set the difficulty handicap.
        """

    def take_statistics(self, lengths: Mapping[str, int]) -> dict[str, NDArray[Any]]:
        """Return the statistics gathered over the games played so far, and reset them to zero.

        `lengths` maps the name of each wanted array of `GameStatistics` to the number of entries to return.
        """

    def logged(self) -> tuple[int, NDArray[np.int32]]:
        """Return the number of events in the logged game, and as many of those events as fitted into the log."""

    def records(self, tables: Tables, plan: Plan) -> tuple[GameState, AgentState]:
        """Return the game's and the agent's state, which Python may read and change between calls of `play`."""


def _linked(record: type[Record], **links: NDArray[Any]) -> NDArray[Any]:
    memory = allocate(record)
    for name, target in links.items():
        memory[name] = address(target)
    return memory


class CompiledWorkspace(Workspace):
    """A `Workspace` for the compiled engine.

    The records point to each other by memory address, so this object holds them all to keep them from being freed.

    Args:
        engine: The compiled function that plays the `Batch` at a memory address.
        tables: The packed rule tables.
        plan: The agent's packed plan.
    """

    def __init__(self, engine: Callable[[int], object], tables: NDArray[Any], plan: NDArray[Any]) -> None:
        self._engine = engine
        self._tally, self._log = _linked(GameStatistics), _linked(Log)
        self._cache, self._choices = _linked(Cache), _linked(ChoiceList)
        self._game = _linked(GameState, tally=self._tally, log=self._log)
        self._agent = _linked(AgentState, cache=self._cache, choices=self._choices)
        self._trial_tally = _linked(GameStatistics)
        self._trial = _linked(GameState, tally=self._trial_tally, log=self._log)
        self._twin = _linked(AgentState, cache=self._cache, choices=self._choices)
        self._rollout = _linked(RolloutState, game=self._trial, agent=self._twin)
        self._batch = _linked(Batch, game=self._game, agent=self._agent, rollout=self._rollout)
        self.switch_to(tables, plan)

    @override
    def switch_to(self, tables: NDArray[Any], plan: NDArray[Any]) -> None:
        self._constants = tables, plan
        self._game["tables"] = self._trial["tables"] = address(tables)
        self._agent["plan"] = self._twin["plan"] = address(plan)

    @override
    def play(
        self, seed: int, first: int, count: int, added_strain: int, log: LogRequest | None, strained_clock: int = 0
    ) -> NDArray[Any]:
        self._batch["seed"], self._batch["first"], self._batch["count"] = seed, first, count
        self._batch["added_strain"], self._batch["strained_clock"] = added_strain, strained_clock
        self._game["logging"], self._log["count"] = log is not None, 0
        self._log["first"], self._log["with_choices"] = log or LogRequest()
        self._engine(address(self._batch))
        return self._batch["rows"][:count].copy()

    @override
    def take_statistics(self, lengths: Mapping[str, int]) -> dict[str, NDArray[Any]]:
        taken = {}
        for name, length in lengths.items():
            # Work on bytes, since NumPy would copy and clear a structured array field by field.
            memory = self._tally[name][:length].view(np.uint8)
            taken[name] = memory.copy().view(self._tally[name].dtype)
            memory.fill(0)
        return taken

    @override
    def logged(self) -> tuple[int, NDArray[np.int32]]:
        count = int(self._log["count"])
        return count, self._log["entries"].reshape(-1, 5)[: min(LOG_SLOTS, count - int(self._log["first"]))].copy()

    @override
    def records(self, tables: Tables, plan: Plan) -> tuple[GameState, AgentState]:
        game = view(GameState, self._game, tables=tables, log=view(Log, self._log))
        return game, view(AgentState, self._agent, plan=plan, choices=view(ChoiceList, self._choices))


def new_game(tables: Tables) -> GameState:
    """Return an empty game state for the interpreted engine."""
    return blank(GameState, tables=tables, tally=blank(GameStatistics), log=blank(Log))


def new_agent(plan: Plan) -> AgentState:
    """Return an empty agent state for the interpreted engine."""
    return blank(AgentState, plan=plan, cache=blank(Cache), choices=blank(ChoiceList))


class InterpretedWorkspace(Workspace):
    """A `Workspace` that runs the engine as plain Python, without compiling it."""

    def __init__(self, tables: Tables, plan: Plan) -> None:
        game, agent = new_game(tables), new_agent(plan)
        trial, twin = new_game(tables), blank(AgentState, plan=plan, cache=agent.cache, choices=agent.choices)
        self._batch = blank(Batch, game=game, agent=agent, rollout=blank(RolloutState, game=trial, agent=twin))

    @override
    def switch_to(self, tables: Tables, plan: Plan) -> None:
        self._batch.game.tables = self._batch.rollout.game.tables = tables
        self._batch.agent.plan = self._batch.rollout.agent.plan = plan

    @override
    def play(
        self, seed: int, first: int, count: int, added_strain: int, log: LogRequest | None, strained_clock: int = 0
    ) -> NDArray[Any]:
        batch, game = self._batch, self._batch.game
        batch.seed, batch.first, batch.count = seed, first, count
        batch.added_strain, batch.strained_clock = added_strain, strained_clock
        game.logging, game.log.count = log is not None, 0
        game.log.first, game.log.with_choices = log or LogRequest()
        play_batch(batch)
        return pack_row(GameRow, batch.rows[:count])

    @override
    def take_statistics(self, lengths: Mapping[str, int]) -> dict[str, NDArray[Any]]:
        taken = {}
        for name, length in lengths.items():
            row, element = getattr(self._batch.game.tally, name), slots(GameStatistics)[name].element
            taken[name] = np.array(row[:length], element) if element is np.int64 else pack_row(element, row[:length])
            zero_row(row, length)
        return taken

    @override
    def logged(self) -> tuple[int, NDArray[np.int32]]:
        log = self._batch.game.log
        return log.count, np.array(log.entries[: 5 * min(LOG_SLOTS, log.count - log.first)], np.int32).reshape(-1, 5)

    @override
    def records(self, tables: Tables, plan: Plan) -> tuple[GameState, AgentState]:
        return self._batch.game, self._batch.agent


@contextmanager
def borrowed(make: Callable[[], Workspace], constants: tuple[Any, Any], plan: Plan) -> Iterator[Workspace]:
    """Lend one thread an idle workspace, or else a new one from `make`.

    `constants` holds the rule tables and `plan`: packed for the compiled engine, or as records for the interpreted one.

    All the plans of one planner have the same map and the same values of actions, so their agents cache the same paths
    and draws. They therefore share their workspaces, which makes the first games on a new way much quicker.
    """
    is_packed = isinstance(constants[0], np.ndarray)
    # Those plans share one list of actions. The entry holds that list, so that no other object can get its `id`.
    _, idle = _idle((is_packed, id(plan.actions)), lambda: (plan.actions, list[Workspace]()))
    try:
        workspace = idle.pop()
        workspace.switch_to(*constants)
    except IndexError:
        workspace = make()
    yield workspace
    idle.append(workspace)
