"""What is still to be done: the work stack of effects, and the cards whose actions come first. Both are bounded."""

from sim7c.compiler.intrinsics import unlikely
from sim7c.compiler.jit import inlined, kernel
from sim7c.kernel.log import finish
from sim7c.kernel.state import PENDING_SLOTS, WORK_SLOTS, GameState, Outcome
from sim7c.tables.codes import Verb


@inlined
def push(game: GameState, verb: int, amount: int, subject: int, card: int, seat: int) -> None:
    """Put a task on top of the work stack. If the stack is full, the game stalls at its next step."""
    if unlikely(game.depth == WORK_SLOTS):
        game.fuel = 0
        return
    task = game.work[game.depth]
    game.depth += 1
    task.verb = verb
    task.amount = amount
    task.subject = subject
    task.card = card
    task.seat = seat


@inlined
def push_effects(game: GameState, op: int, card: int, seat: int) -> None:
    """Queue the list of effects that starts at this op, for this card and seat. Op 0 is the empty list."""
    if op:
        push(game, Verb.RUN, op, 0, card, seat)


@inlined
def count_step(game: GameState) -> bool:
    """Count one step of effects toward their limit. Returns whether the game goes on."""
    game.fuel -= 1
    if unlikely(game.fuel < 0):
        finish(game, Outcome.STALLED_CHAIN)
        return False
    return True


@kernel
def queue(game: GameState, card: int, seats: int) -> None:
    """T3: have this card's actions offered once the current action ends."""
    for index in range(game.pending_count):
        if game.pending[index].card == card:
            game.pending[index].seats |= seats
            return
    if game.pending_count == PENDING_SLOTS:
        game.fuel = 0
        return
    game.pending[game.pending_count].card = card
    game.pending[game.pending_count].seats = seats
    game.pending_count += 1


@kernel
def dequeue(game: GameState) -> None:
    """Remove the first pending card."""
    game.pending_count -= 1
    for index in range(game.pending_count):
        game.pending[index].card = game.pending[index + 1].card
        game.pending[index].seats = game.pending[index + 1].seats
