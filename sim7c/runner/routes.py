"""Playing a route from a position, on every core, for a number of games or to a precision."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from sim7c.compiler.vectors import LANES
from sim7c.content.language.faces import CURSE
from sim7c.content.readers.routes import Step
from sim7c.errors import InputError
from sim7c.lanes.routes import ENDLESS, TALLIES, Action, Lanes, Tallies, Trip
from sim7c.odds.exact import success_grid
from sim7c.odds.position import Position
from sim7c.runner.intervals import wilson
from sim7c.runner.pool import Pool, Span, interruptibly
from sim7c.runner.progress import Progress, announce_compiling
from sim7c.runner.stopping import Budget


@dataclass(frozen=True)
class Walked:
    """The games of one trip. The first row of the tallies is the start, after any discards made unseen."""

    games: int
    seconds: float
    tallies: Tallies

    def tally(self, name: str) -> Tallies:
        """One of `TALLIES`, for the start and then each action."""
        return self.tallies[:, TALLIES.index(name)]

    @property
    def alive(self) -> Tallies:
        """The games not lost, which the stalled ones are not."""
        return self.tally("playing") + np.cumsum(self.tally("stalled"))


def unseen_discards(position: Position, left: int | None) -> int:
    """The cards discarded before the first action: down to `left`, or else those with which the mode starts."""
    if left is None:
        return 0 if position.pile else position.mode.start_discards  # a game with a pile has had its start
    if left > position.deck.total():
        raise InputError(f"left: the deck has only {position.deck.total()} cards, not {left}")
    return position.deck.total() - left


def plan(steps: Sequence[Step], position: Position, *, left: int | None) -> Trip:
    """The actions as the lanes take them. With `left`, the deck is first discarded unseen down to that many cards."""
    mode = position.mode
    actions = [Action(unseen_discards(position, left))]
    for step in steps:
        action = Action(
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


def _can_end(action: Action, position: Position) -> bool:
    cards = position.deck + position.pile
    if cards[CURSE] and action.draw + action.penalty and not position.mode.endless:
        return True
    grid = success_grid(cards, max_draw=action.draw, seven_worth=action.sevens, single=position.single)
    return bool(grid[action.need :].any())


def walk(trip: Trip, budget: Budget, *, seed: int, pool: Pool, progress: Progress) -> Walked:
    """Play until the budget is spent."""
    lanes = interruptibly(partial(Lanes, trip, seed=seed, before_compiling=partial(announce_compiling, "the lanes")))
    start = time.perf_counter()
    walked = Walked(0, 0.0, np.zeros((len(trip.actions), len(TALLIES)), np.int64))
    half_width = 1.0
    while (total := budget.next_total(walked.games, half_width)) > walked.games:
        total = min(total + -total % LANES, budget.games)  # the next span must start on a whole batch
        expected, tallies = max(total, budget.expected_total(walked.games, half_width)), walked.tallies
        for block in pool.play([Span(partial(Lanes.play, lanes), walked.games, total - walked.games, grain=LANES)]):
            tallies = tallies + block.result
            progress(block.first + block.count, expected)
        walked = Walked(total, time.perf_counter() - start, tallies)
        half_width = wilson(walked.alive[-1], total).half_width
    return walked
