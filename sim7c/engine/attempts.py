"""Reads from a game's event log the state of the party at each attempt at an action, and how the attempt went."""

import threading
from typing import Any

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from sim7c import limits
from sim7c.compiler.jit import Entry, kernel
from sim7c.engine.games import Cell, EventLog
from sim7c.kernel.log import LogEvent
from sim7c.kernel.state import Outcome, Zone
from sim7c.tables.codes import Verb
from sim7c.tables.records import Codes


class _Column(Codes):
    """The numbers that describe one attempt at an action."""

    WON = 0  # 1 if the game was won in the end
    ACTION = 1  # the action's index in the tables
    NUMBER = 2  # the number of attempts, at any action, that the party had made before this one in the same game
    GOALS = 3  # the number of the curse's goals that the party had completed before this attempt
    SITE = 4  # the map site to which a character last moved
    # The next five columns count the party's cards when the attempt begins, starting with those in the Action Deck.
    DECK = 5
    FOOD = 6
    ITEMS = 7
    HAND = 8
    SATCHEL = 9
    DRAWN = 10
    NEEDED = 11  # the successes that the attempt's draw needed
    SHOWN = 12  # the successes that it got, with all bonuses
    DISCARDS = 13  # the number of effects after the attempt that forced the party to discard cards from the deck


_CLOCKS = len(_Column)  # the first of the columns that have the values of the clocks
ATTEMPT = np.dtype([*((column.name.lower(), np.int16) for column in _Column), ("clocks", np.int16, limits.CLOCKS)])
"""The record of one attempt at an action. Its `clocks` are in the order of `Cell.clock_names`."""


def attempts_in(cell: Cell, log: EventLog) -> NDArray[Any]:
    """Return an `ATTEMPT` record for each attempt at an action in one game of `cell`, in order."""
    is_food, is_goal, clocks = _lookups(cell)
    table = np.zeros((1 + np.count_nonzero(log[:, 0] == LogEvent.BEGIN), _CLOCKS + limits.CLOCKS), np.int16)
    _ENTRY.load()(
        table, np.ascontiguousarray(log, np.int32), np.zeros(len(is_food), np.int64), is_food, is_goal, clocks
    )
    return table[1:].view(ATTEMPT).ravel()


@cached(LRUCache(2), lock=threading.Lock())
def _lookups(cell: Cell) -> tuple[NDArray[np.bool_], NDArray[np.bool_], NDArray[np.int64]]:
    """Return whether each physical card is food, whether each action is a goal, and the counter of each clock."""
    tables = cell.built.tables
    return (
        np.array([card.edible for card in tables.cards], np.bool_),
        np.array([action.goals > 0 for action in tables.actions], np.bool_),
        np.array([clock.counter for clock in tables.clocks], np.int64),
    )


@kernel
def _count_card(state: NDArray[np.int16], zone: int, is_food: bool, change: int) -> None:
    """Add `change` to the number of cards that `state` has in a zone, if that is one of the party's zones."""
    state[_Column.DECK] += change * (zone == Zone.DECK)
    state[_Column.FOOD if is_food else _Column.ITEMS] += change * (zone == Zone.ITEM)
    state[_Column.HAND] += change * (zone == Zone.HAND)
    state[_Column.SATCHEL] += change * (zone == Zone.SATCHEL)


def _read_attempts(
    table: NDArray[np.int16],
    log: EventLog,
    zones: NDArray[np.int64],
    is_food: NDArray[np.bool_],
    is_goal: NDArray[np.bool_],
    clocks: NDArray[np.int64],
) -> None:
    """Fill a table of zeros with a row for each attempt, from row 1 on.

    Row 0 follows the state of the party through the game, and `zones` follows where each card is.
    """
    state, row = table[0], 0
    for index in range(len(log)):
        event, first, second, third = log[index, 0], log[index, 1], log[index, 2], log[index, 3]
        if event == LogEvent.CARD:
            _count_card(state, zones[first], is_food[first], -1)
            _count_card(state, second, is_food[first], 1)
            zones[first] = second
        elif event == LogEvent.BEGIN:
            state[_Column.ACTION], state[_Column.NUMBER] = third, row
            row += 1
            for column in range(len(state)):
                table[row, column] = state[column]
        elif event == LogEvent.MOVE:
            state[_Column.SITE] = second
        elif event == LogEvent.COUNTER:
            for clock in range(len(clocks)):
                state[_CLOCKS + clock] = second if clocks[clock] == first else state[_CLOCKS + clock]
        elif event == LogEvent.DRAW:
            table[row, _Column.DRAWN], table[row, _Column.NEEDED] = first, second
        elif event == LogEvent.RESULT:
            # A rule may grant success without enough successes. The attempt then counts as having those it needed.
            table[row, _Column.SHOWN] = max(first, second if third else 0)
            state[_Column.GOALS] += third != 0 and is_goal[state[_Column.ACTION]]
        elif event == LogEvent.EFFECT and first == Verb.DISCARD and row:
            table[row, _Column.DISCARDS] += 1
        elif event == LogEvent.END and first == Outcome.WON:
            for attempt in range(len(table)):
                table[attempt, _Column.WON] = 1


_ENTRY = Entry(_read_attempts, "void(int16[:, ::1], int32[:, ::1], int64[::1], boolean[::1], boolean[::1], int64[::1])")
