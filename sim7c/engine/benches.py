"""Working memory for one thread: the records of a batch, packed for the compiled loop or as objects for Python's."""

from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from sim7c.agents.plan import Atlas, Mind, Plan
from sim7c.engine.lookahead import Sketch
from sim7c.engine.loop import ENTRY, Batch, Row, play_batch
from sim7c.kernel.legal import Choices
from sim7c.kernel.machine import wipe_row
from sim7c.kernel.state import LOG_SLOTS, ActionCounts, DesignCounts, Game, Log, Tally
from sim7c.tables.layout import Tables
from sim7c.tables.records import Record, address, allocate, blank, pack_row, view


class Bench(Protocol):
    """Plays games, and holds what they counted and logged."""

    def play(self, seed: int, first: int, count: int, log_from: int | None = None) -> NDArray[Any]:
        """The rows of at most BATCH_SLOTS games. With `log_from`, their events are logged from that one on."""

    def take_tally(self, actions: int, designs: int, length: int) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
        """The counts by action, design and action number since the last call."""

    def logged(self) -> tuple[int, NDArray[np.int32]]:
        """How many events there were, and the window on them."""

    def records(self, tables: Tables, plan: Plan) -> tuple[Game, Mind]:
        """The game and the mind, for Python to read and write between calls. They last as long as the bench."""


def _linked(record: type[Record], **links: NDArray[Any]) -> NDArray[Any]:
    memory = allocate(record)
    for name, target in links.items():
        memory[name] = address(target)
    return memory


class CompiledBench:
    """Every record that is linked to is kept here, which keeps it alive."""

    def __init__(self, tables: NDArray[Any], plan: NDArray[Any]) -> None:
        self._constants = tables, plan
        self._tally, self._log = _linked(Tally), _linked(Log)
        self._atlas, self._choices = _linked(Atlas), _linked(Choices)
        self._game = _linked(Game, tables=tables, tally=self._tally, log=self._log)
        self._mind = _linked(Mind, plan=plan, atlas=self._atlas, choices=self._choices)
        self._trial_tally = _linked(Tally)
        self._trial = _linked(Game, tables=tables, tally=self._trial_tally, log=self._log)
        self._twin = _linked(Mind, plan=plan, atlas=self._atlas, choices=self._choices)
        self._sketch = _linked(Sketch, game=self._trial, mind=self._twin)
        self._batch = _linked(Batch, game=self._game, mind=self._mind, sketch=self._sketch)

    def play(self, seed: int, first: int, count: int, log_from: int | None = None) -> NDArray[Any]:
        self._batch["seed"], self._batch["first"], self._batch["count"] = seed, first, count
        self._game["logging"], self._log["first"], self._log["count"] = log_from is not None, log_from or 0, 0
        ENTRY.load()(address(self._batch))
        return self._batch["rows"][:count].copy()

    def take_tally(self, actions: int, designs: int, length: int) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
        parts = self._tally["actions"][:actions], self._tally["designs"][:designs], self._tally["deck_sizes"][:length]
        taken = parts[0].copy(), parts[1].copy(), parts[2].copy()
        for part in parts:
            part[...] = 0
        return taken

    def logged(self) -> tuple[int, NDArray[np.int32]]:
        count = int(self._log["count"])
        return count, self._log["entries"].reshape(-1, 5)[: min(LOG_SLOTS, count - int(self._log["first"]))].copy()

    def records(self, tables: Tables, plan: Plan) -> tuple[Game, Mind]:
        game = view(Game, self._game, tables=tables, log=view(Log, self._log))
        return game, view(Mind, self._mind, plan=plan, choices=view(Choices, self._choices))


def new_game(tables: Tables) -> Game:
    """A game for the interpreted kernel, not yet set up."""
    return blank(Game, tables=tables, tally=blank(Tally), log=blank(Log))


def new_mind(plan: Plan) -> Mind:
    return blank(Mind, plan=plan, atlas=blank(Atlas), choices=blank(Choices))


class InterpretedBench:
    """The same loop, run by Python."""

    def __init__(self, tables: Tables, plan: Plan) -> None:
        game, mind = trial, twin = new_game(tables), new_mind(plan)
        if plan.weights.rollouts:
            trial, twin = new_game(tables), blank(Mind, plan=plan, atlas=mind.atlas, choices=mind.choices)
        self._batch = blank(Batch, game=game, mind=mind, sketch=blank(Sketch, game=trial, mind=twin))

    def play(self, seed: int, first: int, count: int, log_from: int | None = None) -> NDArray[Any]:
        batch, log = self._batch, self._batch.game.log
        batch.seed, batch.first, batch.count = seed, first, count
        batch.game.logging, log.first, log.count = log_from is not None, log_from or 0, 0
        play_batch(batch)
        return pack_row(Row, batch.rows[:count])

    def take_tally(self, actions: int, designs: int, length: int) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
        tally = self._batch.game.tally
        taken = (
            pack_row(ActionCounts, tally.actions[:actions]),
            pack_row(DesignCounts, tally.designs[:designs]),
            np.array(tally.deck_sizes[:length], np.int64),
        )
        wipe_row(tally.actions, actions)
        wipe_row(tally.designs, designs)
        wipe_row(tally.deck_sizes, length)
        return taken

    def logged(self) -> tuple[int, NDArray[np.int32]]:
        log = self._batch.game.log
        return log.count, np.array(log.entries[: 5 * min(LOG_SLOTS, log.count - log.first)], np.int32).reshape(-1, 5)

    def records(self, tables: Tables, plan: Plan) -> tuple[Game, Mind]:
        return self._batch.game, self._batch.mind
