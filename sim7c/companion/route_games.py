"""Playing a route from a position, on every core, for a number of games or to a precision."""

import operator
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from sim7c.cancellation import interruptibly
from sim7c.compiler.vectors import LANES
from sim7c.content.language.faces import CURSE
from sim7c.content.readers.routes import RouteStep
from sim7c.errors import InputError
from sim7c.lanes.routes import ENDLESS, TALLIES, LaneAction, Lanes, Tallies, Trip
from sim7c.odds.exact import success_grid
from sim7c.odds.position import DeckState
from sim7c.runner import Budget
from sim7c.runner.blocks import Span
from sim7c.runner.pool import Pool
from sim7c.runner.progress import Estimate, ProgressTracker, announce_compiling, rate_estimate
from sim7c.stats.intervals import wilson


@dataclass(frozen=True)
class RouteCounts:
    """What happened in the games of one route. Row 0 of the tallies is the start, after any unseen discards."""

    games: int
    seconds: float
    tallies: Tallies

    def tally(self, name: str) -> Tallies:
        """Return one column of `TALLIES`, for the start and then each action."""
        return self.tallies[:, TALLIES.index(name)]

    @property
    def alive(self) -> Tallies:
        """The games not yet lost at the start and after each action. Stalled games count as alive."""
        return self.tally("playing") + np.cumsum(self.tally("stalled"))


def unseen_discards(position: DeckState, left: int | None) -> int:
    """Return how many cards are discarded before the first action: down to `left`, or else as the mode says."""
    if left is None:
        return 0 if position.pile else position.mode.start_discards  # a game with a pile has had its start
    if left > position.deck.total():
        raise InputError(f"left: the deck has only {position.deck.total()} cards, not {left}")
    return position.deck.total() - left


def plan(steps: Sequence[RouteStep], position: DeckState, *, left: int | None) -> Trip:
    """Turn a route's steps into actions for the lanes. `left` first discards the deck, unseen, to that size."""
    mode = position.mode
    actions = [LaneAction(unseen_discards(position, left))]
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
    revivals = ENDLESS if mode.endless else mode.revivals
    return Trip(actions, position.deck, position.pile, single=position.single, revivals=revivals)


def _can_end(action: LaneAction, position: DeckState) -> bool:
    cards = position.deck + position.pile
    if cards[CURSE] and action.draw + action.penalty and not position.mode.endless:
        return True
    grid = success_grid(cards, max_draw=action.draw, seven_worth=action.sevens, single=position.single)
    return bool(grid[action.need :].any())


def play_route(
    trip: Trip, budget: Budget, *, seed: int, pool: Pool, progress: ProgressTracker, labels: Estimate, later: int
) -> RouteCounts:
    """Play until the budget is met. `labels` name this cell in progress updates, and `later` cells are to follow."""
    lanes = interruptibly(partial(Lanes, trip, seed=seed, before_compiling=partial(announce_compiling, "the lanes")))
    start = time.perf_counter()
    played = RouteCounts(0, 0.0, np.zeros((len(trip.actions), len(TALLIES)), np.int64))
    half_width = 1.0
    while (total := budget.next_total(played.games, half_width)) > played.games:
        total = min(total + -total % LANES, budget.games)  # the next span must start on a whole batch
        expected = max(total, budget.expected_total(played.games, half_width)) * (1 + later)
        span = Span(partial(Lanes.play, lanes), played.games, total - played.games, grain=LANES, join=operator.add)
        for block in pool.play([span]):
            played = RouteCounts(block.first + block.count, time.perf_counter() - start, played.tallies + block.result)
            alive = int(played.alive[-1])
            progress.estimate(tuple(labels.values()), partial(rate_estimate, labels, alive, played.games, "survival"))
            progress.advance(block.count, remaining=expected - played.games)
        half_width = wilson(played.alive[-1], total).half_width
    return played
