"""The loop that joins the kernel and the policy. Its one entry point plays batches of games, or steps through one."""

from typing import Annotated

from sim7c.agents.plan import Mind
from sim7c.agents.policy import choose, clear_mind
from sim7c.kernel.choices import CONCEDE
from sim7c.kernel.game import answer, start, take_step
from sim7c.kernel.jit import Entry, inlined, kernel, rare
from sim7c.kernel.legal import list_choices
from sim7c.kernel.log import Event, note
from sim7c.kernel.machine import record_at, unlikely
from sim7c.kernel.state import Game, Outcome, Step
from sim7c.tables.records import I16, I32, I64, LINK, U8, Record

BATCH_SLOTS = 4096
_AFTERMATH = sum(1 << step for step in (Step.PLACE, Step.LIMIT, Step.CONSEQUENCE, Step.CLOSE, Step.NEXT))


class Row(Record):
    """How one game went."""

    cards: I64  # drawn for actions
    actions: I32  # begun
    revivals: I32
    goals: I32  # of the routes, done; `random` follows none
    wandered: I32  # actions that a route-following agent chose at random, for want of a way on
    site: I16  # where the last action was begun
    action: I16
    deck: I16  # cards left
    outcome: U8
    traitor: bool  # one was dealt


class Batch(Record):
    """Games `first` to `first + count - 1` of a seed."""

    game: Annotated[Game, LINK]
    mind: Annotated[Mind, LINK]
    seed: I64
    first: I64
    count: I64
    rows: Annotated[list[Row], BATCH_SLOTS]


@rare
def _halts(game: Game, mind: Mind, choice: int) -> bool:
    """Log a choice; or, if it is the caller's to make, leave the loop with the legal ones listed."""
    list_choices(game, mind.choices)
    reins = game.reins
    if reins.held and not reins.answered and mind.choices.count:
        reins.choice = choice
        reins.step = game.step
        game.step = Step.OVER
        return True
    reins.answered = False
    legal = choice == CONCEDE and mind.choices.count == 0
    for index in range(mind.choices.count):
        legal |= mind.choices.entries[index] == choice
    note(game, Event.CHOICE, game.step, game.chooser, int(legal), mind.choices.count)
    return False


@inlined
def _step(game: Game, step: int) -> None:
    if game.step == step:
        take_step(game, step)


@inlined
def _decide(game: Game, mind: Mind, step: int) -> None:
    choice = game.reins.choice if unlikely(game.reins.answered) else choose(game, mind, step)
    if not (unlikely(game.logging) and _halts(game, mind, choice)):
        answer(game, step, choice)


@inlined
def _decision(game: Game, mind: Mind, step: int) -> None:
    if game.step == step:
        _decide(game, mind, step)


@kernel
def play_out(game: Game, mind: Mind) -> None:
    """Play a game that is set up to its end. One turn of the loop is, as a rule, one action."""
    while game.step != Step.OVER:
        _decision(game, mind, Step.ACTION)
        _decision(game, mind, Step.TARGET)
        _step(game, Step.JOIN)
        _decision(game, mind, Step.HELP)
        _step(game, Step.ITEMS)
        _step(game, Step.COST)
        while game.step == Step.USE:
            _decide(game, mind, Step.USE)
            _step(game, Step.COST)
        _decision(game, mind, Step.DRAW)
        _step(game, Step.RESULT)
        _step(game, Step.SKILL)
        _decision(game, mind, Step.KEEP)
        _step(game, Step.DISCARD)
        while _AFTERMATH >> game.step & 1:
            _decision(game, mind, Step.PLACE)
            _decision(game, mind, Step.LIMIT)
            _step(game, Step.CONSEQUENCE)
            _step(game, Step.CLOSE)
            _step(game, Step.NEXT)
        if game.step != Step.ACTION:
            _step(game, Step.INTERRUPTED)
            if Step.CONSENT <= game.step < Step.OVER:
                _decide(game, mind, Step.CONSENT)


@kernel
def _fill_row(game: Game, mind: Mind, row: Row) -> None:
    row.outcome = game.outcome
    row.actions = game.actions
    row.cards = game.cards_drawn
    row.revivals = game.revivals
    row.goals = mind.goals_done + (game.outcome == Outcome.WON and not mind.plan.weights.random)
    row.wandered = mind.wandered
    row.site = game.act.site
    row.action = game.act.action
    row.deck = game.deck.count
    row.traitor = False
    for seat in range(game.seats):
        row.traitor |= game.heroes[seat].traitor


@kernel
def play_batch(batch: Batch) -> None:
    game, mind = batch.game, batch.mind
    for index in range(batch.count):
        if not game.reins.answered:
            start(game, batch.seed, batch.first + index)
            clear_mind(game, mind, batch.seed, batch.first + index)
        play_out(game, mind)
        _fill_row(game, mind, batch.rows[index])


def games(address: int) -> None:
    play_batch(record_at(Batch, address))


ENTRY = Entry(games, "void(int64)")
