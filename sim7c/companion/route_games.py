"""Preparing a fixed list of actions (a route) for the SIMD simulator, and counting the results of its games."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from sim7c.compiler.vectors import LANES
from sim7c.content.language.faces import CURSE
from sim7c.content.readers.routes import RouteStep
from sim7c.errors import InputError
from sim7c.lanes.routes import ENDLESS, TALLIES, LaneAction, Lanes, Trip
from sim7c.odds.exact import success_grid
from sim7c.odds.position import DeckState
from sim7c.odds.sampled import SAMPLES, sampled_decks
from sim7c.runner import LOST, STALLED, WON, Tally, progress_columns
from sim7c.runner.blocks import PlayedBlock, Span
from sim7c.stats import Estimate, rate


@dataclass(frozen=True, eq=False)
class PlayableRoute:
    """A fixed list of actions, taken from one state of the deck, in the form that the runner can play.

    Its tally counts a game as won if the party is alive at the end of the route. The tally's `statistics`
    hold an array for each name in `TALLIES`, with an entry for the start and then one for each action.
    """

    position: DeckState
    trip: Trip
    first_game: int = 0

    def span(self, seed: int, first: int, count: int, *, with_rows: bool) -> Span:
        """Return the work of playing games `first` to `first + count - 1`. A route never has a row for each game."""
        return Span(partial(_play_block, Lanes(self.trip, seed=seed)), first, count, grain=LANES)

    def survival(self, tally: Tally) -> Estimate:
        """Return the share of games in which the party survived, with its confidence interval.

        If the deck is uncertain, the games reuse `SAMPLES` sampled decks, so the interval counts at most that many
        games.
        """
        if self.position.certain or tally.games <= SAMPLES:
            return tally.win_rate
        value = tally.win_rate.value
        interval = rate(round(value * SAMPLES), SAMPLES)
        return replace(tally.win_rate, low=min(interval.low, value), high=max(interval.high, value))

    def progress_row(self, tally: Tally) -> dict[str, Any]:
        """Return the route's entry in the `estimates` of a progress update."""
        labels = {"players": self.position.players, "mode": self.position.mode.name}
        return labels | progress_columns("survival", self.survival(tally))


def plan(steps: Sequence[RouteStep], position: DeckState, *, left: int | None) -> Trip:
    """Convert the steps of a user's list of actions into the actions that the SIMD simulator plays.

    An extra action is put first, which discards unseen cards until `left` cards remain in the deck. If `left` is None,
    that action makes the mode's starting discards instead, unless the position already has a discard pile.
    """
    mode, deck_size = position.mode, position.decks.deck_size
    if left is not None and left > deck_size:
        raise InputError(f"left: the deck has only {deck_size} cards, not {left}")
    start_discards = 0 if position.decks.pile_size else mode.start_discards
    actions = [LaneAction(start_discards if left is None else deck_size - left)]
    for step in steps:
        action = LaneAction(
            draw=step.draw,
            need=0 if not step.need or position.always_succeeds(step.draw) else max(step.need - step.bonus, 0),
            sevens=step.sevens,
            recover=max(step.recover - mode.recovery_penalty, min(step.recover, 1)),
            penalty=step.penalty,
            retry=step.retry,
        )
        if action.retry and not _can_end(action, position):
            raise InputError(
                f'{step.place}, column "retry": "{step.action[:40]}" would be tried for ever, '
                "since it can neither succeed nor lose the game"
            )
        actions += [action] * step.repeat
    revivals = ENDLESS if mode.endless else position.revivals_left
    if known := position.certain:
        return Trip(actions, known.deck, known.pile, single=position.single, revivals=revivals)
    # Similar decks are next to each other. Shuffling them makes any run of consecutive games a fair sample too.
    decks = sampled_decks(position.decks)[:, np.random.default_rng(0).permutation(SAMPLES)]
    starts = {face: copies.tobytes() for face, copies in zip(position.decks.faces, decks, strict=True)}
    return Trip(actions, {}, position.decks.cards, single=position.single, revivals=revivals, sampled_decks=starts)


def _can_end(action: LaneAction, position: DeckState) -> bool:
    """Return whether an action that is tried again and again can ever succeed or lose the game."""
    cards = position.decks.cards
    if cards[CURSE] and action.draw + action.penalty and not position.mode.endless:
        return True
    grid = success_grid(cards, max_draw=action.draw, seven_worth=action.sevens, single=position.single)
    return bool(grid[action.need :].any())


def _play_block(lanes: Lanes, first: int, count: int) -> PlayedBlock:
    tally = Tally(statistics=dict(zip(TALLIES, np.ascontiguousarray(lanes.play(first, count).T), strict=True)))
    survivors, stalled = tally.statistics["playing"][-1], tally.statistics["stalled"].sum()
    tally.totals["games"][[WON.start, LOST.start, STALLED.start]] = survivors, count - survivors - stalled, stalled
    return PlayedBlock(first, tally)
