"""The two lists of things that a game still has to do, both of fixed capacity.

The work stack `game.work` holds tasks, which are the card effects that have yet to run. The queue `game.pending` holds
cards, such as events, whose actions must be dealt with before the party chooses freely again.
"""

from sim7c.compiler.intrinsics import unlikely
from sim7c.compiler.jit import inlined, kernel
from sim7c.kernel.log import finish
from sim7c.kernel.state import PENDING_SLOTS, WORK_SLOTS, GameState, Outcome
from sim7c.tables.codes import Verb


@inlined
def push(game: GameState, verb: int, amount: int, subject: int, card: int, seat: int) -> None:
    """Push an effect onto the stack of effects to run. If the stack is full, the game soon ends as stalled."""
    if unlikely(game.work_count == WORK_SLOTS):
        game.steps_left = 0
        return
    task = game.work[game.work_count]
    game.work_count += 1
    task.verb = verb
    task.amount = amount
    task.subject = subject
    task.card = card
    task.seat = seat


@inlined
def push_effects(game: GameState, op: int, card: int, seat: int) -> None:
    """Queue the list of effects that starts at `tables.ops[op]`, for a card and a seat. An `op` of 0 does nothing."""
    if op:
        push(game, Verb.RUN, op, 0, card, seat)


@inlined
def count_step(game: GameState) -> bool:
    """Count one effect against the limit that stops endless chains of effects, and return whether play may go on.

    Once the limit is passed, the game ends as stalled.
    """
    game.steps_left -= 1
    if unlikely(game.steps_left < 0):
        finish(game, Outcome.STALLED_CHAIN)
        return False
    return True


@kernel
def queue(game: GameState, card: int, seats: int) -> None:
    """Add a card to `game.pending`, so that its actions are offered as soon as the current action ends (rule T3)."""
    for index in range(game.pending_count):
        if game.pending[index].card == card:
            game.pending[index].seats |= seats
            return
    if game.pending_count == PENDING_SLOTS:
        game.steps_left = 0
        return
    game.pending[game.pending_count].card = card
    game.pending[game.pending_count].seats = seats
    game.pending_count += 1


@kernel
def dequeue(game: GameState) -> None:
    """Remove the first card from `game.pending`, the queue of cards whose actions are waiting to be offered."""
    game.pending_count -= 1
    for index in range(game.pending_count):
        game.pending[index].card = game.pending[index + 1].card
        game.pending[index].seats = game.pending[index + 1].seats
