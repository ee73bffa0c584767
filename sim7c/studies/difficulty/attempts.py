"""Reading from the games' event logs the state of the party at each attempt at an action, and how the attempt went."""

import threading
import zlib
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from sim7c import limits
from sim7c.runner import Runner, Tally, Variant

if TYPE_CHECKING:
    from sim7c.engine.games import Cell

_FIELDS = (
    "won",  # 1 if the game was won in the end
    "action",  # the action's index in the tables
    # The number of attempts, at any action, that the party had made before this one in the same game.
    "number",
    # The number of the curse's goals that the party had completed before this attempt.
    "goals",
    "site",  # the map site to which a character last moved
    # The number of cards in the Action Deck when the attempt begins. The next four fields count the party's other cards
    # at that moment.
    "deck",
    "food",
    "items",
    "hand",
    "satchel",
    "drawn",
    # The successes that the attempt's draw needed. The next field has the successes that it got, with all bonuses.
    "needed",
    "shown",
    # The number of effects after the attempt that forced the party to discard one or more cards from the deck.
    "discards",
)
ATTEMPT = np.dtype([*((name, np.int16) for name in _FIELDS), ("clocks", np.int16, limits.CLOCKS)])
"""The record of one attempt at an action. Its `clocks` are in the order of `Cell.clock_names`."""

_MOST_ATTEMPTS = 600_000  # no further games are read once they have this many attempts, which bounds the memory
_FIRST_GAMES = 50  # the number of games played first, to estimate how many attempts at actions a game has


def logged_attempts(runner: Runner, variant: Variant, games: int) -> tuple[NDArray[Any], int]:
    """Play up to this many games, and return an `ATTEMPT` record for each attempt in them, and the number of games.

    The attempts of one game are consecutive. The order of the games does not depend on how they were played.
    """
    tally = logged_games(runner, variant, games)
    packed = b"".join(zlib.decompress(game) * count for game, count in sorted(tally.observed.items()))
    return np.frombuffer(packed, ATTEMPT), tally.games


def logged_games(runner: Runner, variant: Variant, games: int) -> Tally:
    """Play up to this many games, and return a tally that holds each game's compressed `ATTEMPT` records."""
    logged = replace(variant, log_reader=_packed_attempts)
    (tally,) = runner.play([logged], min(games, _FIRST_GAMES))
    runner.play([logged], min(games, _MOST_ATTEMPTS * tally.games // max(tally.total("actions"), 1)))
    return tally


def _packed_attempts(cell: "Cell", log: NDArray[Any]) -> list[bytes]:
    """Return a list with one entry, which holds the compressed `ATTEMPT` records of one game."""
    from sim7c.kernel.log import LogEvent
    from sim7c.kernel.state import Outcome, Zone
    from sim7c.tables.codes import Verb

    event, first, second, third, _ = np.ascontiguousarray(log.T)
    begins, is_food, is_goal = np.flatnonzero(event == LogEvent.BEGIN), *_lookups(cell)
    attempts = np.zeros(len(begins), ATTEMPT)
    if not len(begins):
        return []

    def latest(events: NDArray[Any], values: NDArray[Any]) -> NDArray[Any]:
        """Return, for each attempt, the value of the last of `events` (rows of the log) before it, or 0 if none."""
        return np.concatenate(([0], values))[np.searchsorted(events, begins)]

    def during(is_wanted: NDArray[np.bool_]) -> tuple[NDArray[Any], NDArray[Any]]:
        """Return the log rows marked in `is_wanted`, from the first action on, and the attempt that each is part of."""
        events = begins[0] + np.flatnonzero(is_wanted[begins[0] :])
        return events, np.searchsorted(begins, events) - 1

    moves = np.flatnonzero(event == LogEvent.CARD)
    cards, new_zones = first[moves], second[moves]
    old_zones, food = _previous_zones(cards, new_zones), is_food[cards]
    zones = {"deck": Zone.DECK, "items": Zone.ITEM, "hand": Zone.HAND, "satchel": Zone.SATCHEL}
    changes = {
        name: (new_zones == int(zone)).astype(np.int8) - (old_zones == int(zone)) for name, zone in zones.items()
    }
    changes |= {"food": changes["items"] * food, "items": changes["items"] * ~food}
    moves_before = np.searchsorted(moves, begins)
    for name, change in changes.items():
        attempts[name] = np.concatenate(([0], np.cumsum(change)))[moves_before]

    draws, owners = during(event == LogEvent.DRAW)
    attempts["drawn"][owners], attempts["needed"][owners] = first[draws], second[draws]
    results, owners = during(event == LogEvent.RESULT)
    # An attempt can succeed by a rule that does not count successes. Such an attempt is recorded as having at least the
    # successes that it needed.
    attempts["shown"][owners] = np.maximum(first[results], second[results] * third[results])
    goals = results[(third[results] > 0) & is_goal[third[begins[owners]]]]
    _, owners = during((event == LogEvent.EFFECT) & (first == Verb.DISCARD))
    attempts["discards"] = np.bincount(owners, minlength=len(begins))

    steps = np.flatnonzero(event == LogEvent.MOVE)
    attempts["site"], attempts["goals"] = latest(steps, second[steps]), np.searchsorted(goals, begins)
    attempts["action"], attempts["number"] = third[begins], np.arange(len(begins))
    attempts["won"] = (first[event == LogEvent.END] == Outcome.WON).any()
    for index, name in enumerate(cell.clock_names):
        ticks = np.flatnonzero((event == LogEvent.COUNTER) & (first == cell.names.counters.index(name)))
        attempts["clocks"][:, index] = latest(ticks, second[ticks])
    return [zlib.compress(attempts.tobytes(), 1)]


def _previous_zones(cards: NDArray[Any], zones: NDArray[Any]) -> NDArray[Any]:
    """Return the zone that a card left in each move, or 0 for its first move, given each move's card and new zone."""
    order, previous = np.argsort(cards.astype(np.int16), kind="stable"), np.zeros_like(zones)
    previous[order[1:]] = np.where(np.diff(cards[order]) == 0, zones[order[:-1]], 0)
    return previous


@cached(LRUCache(2), lock=threading.Lock())
def _lookups(cell: "Cell") -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Return whether each physical card is food, and whether each action is a goal."""
    cards, actions = cell.built.tables.cards, cell.built.tables.actions
    return np.array([card.edible for card in cards]), np.array([action.goals > 0 for action in actions])
