"""Playing whole games. This is the engine's interface to the rest of the package.

A *cell* is one scenario at one player count, in one mode, with one agent.
"""

import contextvars
import copy
import dataclasses
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim7c import limits
from sim7c.agents.plan import OPENING_PASS, CardValue, Plan
from sim7c.agents.planning.forecast import FORECAST_ENTRY
from sim7c.compiler import jit
from sim7c.content.loading import load
from sim7c.content.readers.sources import shipped_path
from sim7c.content.scenario import Scenario
from sim7c.content.setup import combined_agent, combined_mode
from sim7c.engine.courses import planner_for, tables_on, with_goals
from sim7c.engine.events import Narrator
from sim7c.engine.loop import BATCH_SLOTS, ENTRY, GameRow
from sim7c.engine.workspaces import CompiledWorkspace, InterpretedWorkspace, LogRequest, Workspace, borrowed
from sim7c.kernel.state import RULES_VERSION, Outcome
from sim7c.tables.build import Built
from sim7c.tables.layout import CardRecord, ClockRecord, Tables
from sim7c.tables.patching import differ_only_in_amounts, tables_for
from sim7c.tables.records import layout, pack, repack
from sim7c.tables.ways import Course, Way

__all__ = ["ROW", "RULES_VERSION", "Block", "Cell", "Outcome", "load_engine"]

ROW = layout(GameRow)
EventLog = NDArray[np.int32]
"""The events of one game, with a row of five numbers for each. `kernel/log.py` says what the numbers mean."""

# The engine is optimised for games on this built-in curse. Each party has a player count, an agent and its games.
_SAMPLE_CURSE = "veins-of-the-earth"
_SAMPLE_PARTIES = (1, "steady", 60), (3, "expert", 15), (2, "first-time", 15)


class Block(NamedTuple):
    """The results of some consecutive games.

    Attributes:
        rows: A `GameRow` for each game.
        statistics: The arrays of `GameStatistics` by name, summed over the games. `actions`, `designs` and `visits`
            have an entry for each action, distinct card and map site, in the order of `Cell.names`. `stages` has an
            entry for the start of the game, and then one for each action needed to lift the curses. Entry N of
            `deck_sizes` sums the size of the Action Deck as action N + 1 begins, and `clock_values` does the same for
            the clocks, with `limits.CLOCKS` entries for each action. `clocks` is indexed like `Cell.clock_names`.
    """

    rows: NDArray[Any]
    statistics: dict[str, NDArray[Any]]


def _packed_tables(built: Built) -> NDArray[Any]:
    """Return a scenario's rule tables, copied into the NumPy memory layout that the compiled engine reads.

    Copying every field is slow. Tables that differ only in their goals, or in the cards and successes that actions
    require, therefore start from one cached copy.
    """
    tables, packed = built.derived(Tables, lambda: (built.tables, pack(built.tables)))
    return packed if tables is built.tables else repack(built.tables, tables, packed)


def load_engine(before_compiling: Callable[[], None] = lambda: None) -> Callable[[int], object]:
    """Return the compiled engine. If it has to be compiled first, `before_compiling` is called beforehand."""
    announce = cache(before_compiling)
    FORECAST_ENTRY.load(announce)  # The sample below makes plans, but only one function can be compiled at a time.
    # The sample runs in an empty context, so that cancelling the call that started the compiling does not stop it.
    return ENTRY.load(announce, lambda engine: contextvars.Context().run(_play_sample, engine))


def _play_sample(engine: Callable[[int], object]) -> None:
    """Play some typical games with this build of the engine, so that the compiler can see which code is the busiest."""
    path = shipped_path(_SAMPLE_CURSE)  # given only the name, `load` would prefer a file in the user's folder
    assert path
    scenario = load(path)
    for players, agent, games in _SAMPLE_PARTIES:
        CompiledWorkspace(engine, *Cell(scenario, players, "normal", agent)._packed).play(0, 0, games, 0, None)


class Cell:
    """A scenario at one player count, in one mode, with one agent, which any number of threads can play at once.

    Args:
        scenario: The content and the curses to play.
        players: The number of players.
        mode: The name of the mode.
        agent: The name of the agent that makes the decisions.
        way: The order of the party's goals (the actions that lift the curses), and its path between them. By default
            the party takes the shortest path through the goals and terrains that the curses list.
        interpreted: Whether to run the engine as plain Python.

    Raises:
        InputError: If that combination cannot be played.
    """

    def __init__(
        self,
        scenario: Scenario,
        players: int,
        mode: str,
        agent: str,
        way: Way | None = None,
        *,
        interpreted: bool = False,
    ) -> None:
        self.weights = combined_agent(scenario.content, agent)
        self.settings = combined_mode(scenario.content, mode)
        self.scenario, self.players, self.mode, self.agent = scenario, players, self.settings.name, agent
        self._tables = tables_for(scenario, players, self.settings)
        self.names, self.way = self._tables.names, way or Way.prescribed(scenario)
        self._interpreted = interpreted

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not name.startswith("_packed")}

    def on(self, way: Way) -> "Cell":
        """Return a copy of this game set-up in which the party takes another way through the map.

        The copy shares the scenario's rule tables with the original.
        """
        other = copy.copy(self)
        for name in ("course", "built", "plan"):
            vars(other).pop(name, None)
        other.way = way
        return other

    @property
    def clock_names(self) -> list[str]:
        """The names of the counters that harm the party at a deadline. Those that lose the game come first."""
        return [self.names.counters[clock.counter] for clock in self._tables.tables.clocks]

    @property
    def clocks(self) -> dict[str, ClockRecord]:
        """The counters that harm the party at a deadline, by name. A counter with two deadlines is listed once."""
        return {name: self._tables.tables.clocks[self.clock_names.index(name)] for name in self.clock_names}

    @cached_property
    def course(self) -> Course:
        """The party's order of goals (the actions that lift the curses) and its path, as indices into the tables.

        If no goals were given for a curse, the planner chooses the cheapest that lift it.
        """
        return with_goals(Course.of(self.way, self._tables), self._tables)

    @cached_property
    def built(self) -> Built:
        """The scenario's rule tables, with the curses' steps (goals) in the order in which this party does them."""
        return tables_on(self.course, self._tables)

    @cached_property
    def plan(self) -> Plan:
        """What the agent has worked out about the curse before the first game."""
        return planner_for(self.built, self.weights, self.course.avoided).plan(self.course.waypoints)

    @cached_property
    def _packed_plan(self) -> NDArray[Any]:
        return repack(self.plan, *planner_for(self.built, self.weights, self.course.avoided).shared_part)

    @cached_property
    def _packed(self) -> tuple[NDArray[Any], NDArray[Any]]:
        return _packed_tables(self.built), self._packed_plan

    def prepare(self) -> None:
        """Make the agent's plan and pack the engine's tables now, instead of during the first game."""
        _ = self._packed

    def with_plan_of(self, baseline: "Cell") -> "Cell":
        """Return a copy of this game set-up that reuses the agent's plan from `baseline`, if that plan still applies.

        The plan is what the agent works out before play. It is reused if the two set-ups differ only in numbers: the
        costs and required successes of actions, the forced-discard handicap (strain), and the cards that effects
        discard or recover. Otherwise this object is returned unchanged.
        """
        if (self.course, self.weights) != (baseline.course, baseline.weights) or not differ_only_in_amounts(
            self.built, baseline.built
        ):
            return self
        return self.following_plan_of(baseline)

    def following_plan_of(self, source: "Cell") -> "Cell":
        """Return a copy of this game set-up in which the agent follows the plan made for `source`.

        The caller must make sure that the plan is valid for this set-up's rule tables.
        """
        other = copy.copy(self)
        other.plan, other._packed_plan = source.plan, source._packed_plan
        return other

    def with_cards(self, cards: list[CardRecord], values: list[CardValue]) -> "Cell":
        """Return a copy of this game set-up with new card records, and with new `values` of the cards to the agent."""
        other, tables = copy.copy(self), dataclasses.replace(self.built.tables, cards=cards)
        other.built = Built(tables, self.names, self.built.routes, self.built.priced)
        other.plan = dataclasses.replace(self.plan, cards=values)
        other._packed_plan = repack(other.plan, self.plan, self._packed_plan)
        other._packed = repack(tables, self.built.tables, self._packed[0]), other._packed_plan
        return other

    def opening_with(self, choice: int, target: int = 0) -> "Cell":
        """Return a copy of this game set-up in which each game starts with the action `choice`, if that is legal.

        `target` is the index of the terrain that the action is aimed at, or 0 to let the agent decide.
        """
        other = copy.copy(self)
        other.plan = dataclasses.replace(self.plan, opening=choice or OPENING_PASS, opening_target=target)
        other._packed_plan = repack(other.plan, self.plan, self._packed_plan)
        other._packed = self._packed[0], other._packed_plan
        return other

    def new_workspace(self) -> Workspace:
        """Allocate and return the working memory that one thread needs to play games of this set-up."""
        if self._plays_interpreted:
            return InterpretedWorkspace(self.built.tables, self.plan)
        return CompiledWorkspace(load_engine(), *self._packed)

    def plays_like(self, other: "Cell") -> bool:
        """Return whether two game set-ups have identical rule tables and agent plans, and so play the same games."""
        return all(np.array_equal(mine, theirs) for mine, theirs in zip(self._bytes, other._bytes, strict=True))

    @property
    def _bytes(self) -> list[NDArray[np.uint64]]:
        return [record.reshape(1).view(np.uint64) for record in self._packed]

    @property
    def _plays_interpreted(self) -> bool:
        return self._interpreted or jit.interpreted()

    def _workspace(self) -> AbstractContextManager[Workspace]:
        constants = (self.built.tables, self.plan) if self._plays_interpreted else self._packed
        return borrowed(self.new_workspace, constants, self.plan)

    def play(
        self,
        seed: int,
        first: int,
        count: int,
        added_strain: int = 0,
        on_log: Callable[[EventLog], None] | None = None,
        strained_counter: str = "",
    ) -> Block:
        """Play the games numbered `first` to `first + count - 1`, and return their results.

        A game's result depends only on the seed and its number, and not on which games are played with it.

        Args:
            seed: The random seed, below 2**63.
            first: The number of the first game.
            count: The number of games.
            added_strain: Extra forced discards for every 100 cards drawn, added to the scenario's `rules.strain`.
            on_log: If given, it is called with the event log of each game, which leaves out the decisions.
            strained_counter: The name of a deadline counter. If given, `added_strain` causes no discards, and this
                counter instead starts `added_strain` closer to its deadline.
        """
        strain, clock = self._handicap(added_strain, strained_counter)
        rows = np.empty(count, ROW)
        batch_size, request = (1, LogRequest()) if on_log else (BATCH_SLOTS, None)
        with self._workspace() as workspace:
            for done in range(0, count, batch_size):
                size = min(batch_size, count - done)
                rows[done : done + size] = workspace.play(seed, first + done, size, strain, request, clock)
                if on_log:
                    events, log = workspace.logged()
                    on_log(log if len(log) == events else self.log(seed, first + done, added_strain, strained_counter))
            return Block(rows, self._take_statistics(workspace, rows))

    def log(
        self, seed: int, game: int, added_strain: int = 0, strained_counter: str = "", *, with_choices: bool = False
    ) -> EventLog:
        """Play one game and return its event log, with a row of five numbers for each event.

        The decisions are logged only `with_choices`. If the game has more events than the engine's buffer holds, it is
        replayed until all of them are collected.
        """
        parts: list[EventLog] = []
        seen, total = 0, 1
        strain, clock = self._handicap(added_strain, strained_counter)
        with self._workspace() as workspace:
            while seen < total:
                rows = workspace.play(seed, game, 1, strain, LogRequest(seen, with_choices), clock)
                self._take_statistics(workspace, rows)
                total, part = workspace.logged()
                parts.append(part)
                seen += len(part)
        return np.concatenate(parts)

    def events(self, seed: int, game: int) -> list[dict[str, Any]]:
        """Play one game and return its events, with names in place of indices."""
        return Narrator(self.built).events(self.log(seed, game, with_choices=True).tolist())

    def _handicap(self, added_strain: int, counter: str) -> tuple[int, int]:
        """Return the size and the kind of the handicap that makes games harder, as the engine takes them.

        Kind 0 means forced discards. Kind N means that the Nth counter in `clock_names` starts closer to its deadline.
        If `counter` is given but is not in `clock_names`, the size is 0.
        """
        if counter in self.clock_names:
            return added_strain, 1 + self.clock_names.index(counter)
        return 0 if counter else added_strain, 0

    def _take_statistics(self, workspace: Workspace, rows: NDArray[Any]) -> dict[str, NDArray[Any]]:
        longest, clocks = int(rows["actions"].max(initial=0)), self._tables.tables.clock_count
        lengths = {
            "actions": len(self.names.actions),
            "designs": len(self.names.designs),
            "deck_sizes": longest,
            "clock_values": longest * limits.CLOCKS if clocks else 0,
            "clocks": clocks,
            "stages": 1 + self.built.tables.goal_count,
            "visits": len(self.names.sites),
        }
        return workspace.take_statistics(lengths)
