"""Plays a route, a fixed list of actions with no decisions, in batches of `LANES` games at once.

Games are numbered, and each batch has its own stream of random numbers. The totals for a range of games therefore do
not depend on which thread plays it.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim7c import limits
from sim7c.compiler.intrinsics import mix
from sim7c.compiler.jit import Entry, inlined, interpreted
from sim7c.compiler.vectors import LANES, Mask, Rows, anyone, fill, first_lanes, load, new_rows, store, total
from sim7c.content.language.faces import Face
from sim7c.lanes.cards import (
    CARDS_TYPE,
    LaneCards,
    cards_left,
    draw,
    new_cards,
    recover,
    revive,
    set_out,
    starting_decks,
    successes,
)
from sim7c.lanes.stream import seed_stream

Tallies = NDArray[np.int64]

ENDLESS = 2**31 - 1
"""A number of revivals so large that no route can use them up, which stands for an unlimited number."""


class LaneAction(NamedTuple):
    """One action of a route (a fixed list of actions), as the SIMD simulator plays it.

    `need` is the number of successes required, after subtracting any bonus successes. `recover` is the number of cards
    recovered, after subtracting the game mode's penalty.
    """

    draw: int
    need: int = 0
    sevens: int = 0
    recover: int = 0
    penalty: int = 0
    retry: bool = False


_DRAW, _NEED, _SEVENS, _RECOVER, _PENALTY, _RETRY = range(len(LaneAction._fields))

TALLIES = ("tries", "succeeded", "revivals", "stalled", "playing", "cards_left")
"""The names of the totals kept for each action. The last two cover the games still going on after the action."""
_TRIES, _SUCCEEDED, _REVIVALS, _STALLED, _PLAYING, _CARDS_LEFT = range(len(TALLIES))


@dataclass(frozen=True)
class Trip:
    """Everything needed to simulate a route: its actions, the starting deck and discard pile, and the rule settings.

    If the games start from different decks, `sampled_decks` maps each card face to a byte string. Byte n is the number
    of copies of that face in deck n. `deck` and `pile` then only say which cards are in play.
    """

    actions: Sequence[LaneAction]
    deck: Mapping[Face, int]
    pile: Mapping[Face, int]
    single: bool = False
    revivals: int = 0
    sampled_decks: Mapping[Face, bytes] | None = None


class Lanes:
    """Simulates games of one route with SIMD instructions. Any number of threads may call `play` at once."""

    def __init__(self, trip: Trip, *, seed: int, before_compiling: Callable[[], None] = lambda: None) -> None:
        self._trip, self._seed = trip, seed
        self._key = mix(mix(seed, 0), 0)
        self._actions = np.array(trip.actions, np.int64).reshape(-1, len(LaneAction._fields))
        card_counts = [_DRAW, _RECOVER, _PENALTY]
        self._in_play = Counter(trip.deck) + Counter(trip.pile)
        self._actions[:, card_counts] = self._actions[:, card_counts].clip(max=self._in_play.total())
        sampled = {face: np.frombuffer(copies, np.int8) for face, copies in (trip.sampled_decks or {}).items()}
        self._starts = starting_decks(self._in_play, sampled or trip.deck)
        self._play = compiled(_ENTRY, before_compiling)

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Lanes, seed=self._seed), (self._trip,)

    @cached_property
    def fingerprint(self) -> str:
        """A text that identifies this list of actions and this seed, which together decide the result of every game."""
        return repr((self._trip, self._seed))

    def play(self, first: int, games: int) -> Tallies:
        """Play `games` games starting at game number `first`, which must be a multiple of `LANES`.

        Returns an array of totals with a row for each action and a column for each name in `TALLIES`.
        """
        if first % LANES:
            raise ValueError(f"a block of games starts at a multiple of {LANES}")
        trip = self._trip
        tallies = np.zeros((len(self._actions), len(TALLIES)), np.int64)
        settings = (self._key, first, games, trip.revivals, int(trip.single))
        self._play(*new_cards(self._in_play), self._starts, new_rows(1, np.int32), self._actions, tallies, settings)
        return tallies


def compiled(entry: Entry[..., Any], before_compiling: Callable[[], None] = lambda: None) -> Callable[..., Any]:
    """Return the compiled form of a function that uses SIMD vectors, after registering those types with numba."""
    if not interpreted():
        from sim7c.compiler import vector_lowering

        vector_lowering.install()
    return entry.load(before_compiling)


def play_lanes(
    faces: Rows,
    ends: tuple[int, int, int, int],
    deck: Rows,
    revealed: Rows,
    places: Rows,
    stream: Rows,
    starts: Rows,
    revivals_left: Rows,
    actions: Rows,
    tallies: Tallies,
    settings: tuple[int, int, int, int, int],
) -> None:
    """Play a range of games of a route (a fixed list of actions), and add their results to `tallies`.

    `settings` holds the random key, the first game's number, the number of games, the revivals allowed, and whether a
    card with two half-stars completes only one star. The first six arguments hold the games' decks and random number
    generators. They are the fields of `LaneCards`, passed separately so that the compiled function can be cached.
    """
    cards = LaneCards(faces, ends, deck, revealed, places, stream)
    key, first, games, revivals, single = settings
    for played in range(0, games, LANES):
        seed_stream(stream, places, key, (first + played) // LANES)
        set_out(cards, starts, (first + played) // LANES)
        store(revivals_left, 0, fill(revivals, np.int32))
        playing = first_lanes(min(games - played, LANES))
        for number in range(len(actions)):
            playing = _take_action(cards, revivals_left, playing, actions[number], tallies[number], single > 0)
            if not anyone(playing):
                break


_ENTRY = Entry(
    play_lanes, f"void({CARDS_TYPE}, int8[:, ::1], int32[:, ::1], int64[:, ::1], int64[:, ::1], UniTuple(int64, 5))"
)


@inlined
def _take_action(
    cards: LaneCards, revivals_left: Rows, playing: Mask, action: Rows, tally: Tallies, single: bool
) -> Mask:
    """Play one action of the route, with any retries, and return a mask of the games that are still going on."""
    trying = playing
    for _ in range(limits.TRIES):
        tally[_TRIES] += total(trying)
        cursed = draw(cards, trying, int(action[_DRAW]))
        succeeded = trying & ~cursed
        if action[_NEED] > 0:
            succeeded = succeeded & (successes(cards, int(action[_SEVENS]), single) >= int(action[_NEED]))
            failed = trying & ~cursed & ~succeeded
            if action[_PENALTY] and anyone(failed):
                cursed = cursed | draw(cards, failed, int(action[_PENALTY]))
        if action[_RECOVER] and anyone(succeeded):
            recover(cards, succeeded, int(action[_RECOVER]))
        if anyone(cursed):
            playing = playing & ~_lose_or_revive(cards, revivals_left, cursed, tally)
        tally[_SUCCEEDED] += total(succeeded)
        trying = trying & playing & ~succeeded
        if not (action[_RETRY] and anyone(trying)):
            break
    else:
        tally[_STALLED] += total(trying)
        playing = playing & ~trying
    tally[_PLAYING] += total(playing)
    tally[_CARDS_LEFT] += total(cards_left(cards) * playing)
    return playing


@inlined
def _lose_or_revive(cards: LaneCards, revivals_left: Rows, cursed: Mask, tally: Tallies) -> Mask:
    """Handle the games in the mask `cursed`, which drew a Curse card from the discard pile.

    A game that has a revival left uses it and goes on. Returns a mask of the other games, which are lost.
    """
    left = load(revivals_left, 0)
    revived = cursed & (left > 0)
    if anyone(revived):
        store(revivals_left, 0, left - revived)
        revive(cards, revived)
        tally[_REVIVALS] += total(revived)
    return cursed & ~revived
