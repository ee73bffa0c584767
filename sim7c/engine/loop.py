"""The one entry point for whole games. It plays a batch of them, or steps through one."""

from typing import Annotated

from sim7c.agents.policy import reset_agent
from sim7c.agents.state import AgentState
from sim7c.compiler.intrinsics import record_at
from sim7c.compiler.jit import Entry, kernel
from sim7c.engine.lookahead import RolloutState, play_on
from sim7c.engine.scoring import score
from sim7c.engine.units import SURE
from sim7c.kernel.game import start
from sim7c.kernel.state import GameState, Outcome
from sim7c.kernel.tally import count_ending
from sim7c.tables.records import I16, I32, I64, LINK, U8, Record

BATCH_SLOTS = 4096


class Row(Record):
    """The result of one game."""

    cards: I64  # drawn for actions
    actions: I32  # begun
    revivals: I32
    goals: I32  # of the routes, done; `random` follows none
    site: I16  # where the last action was begun
    action: I16
    deck: I16  # cards left
    score: I16  # SURE for a win and otherwise 0, unless the batch is weighted
    outcome: U8
    traitor: bool  # one was dealt


class Batch(Record):
    """A request to play games `first` to `first + count - 1` of a seed, and the rows that receive their results."""

    game: Annotated[GameState, LINK]
    agent: Annotated[AgentState, LINK]
    rollout: Annotated[RolloutState, LINK]
    seed: I64
    first: I64
    count: I64
    added_strain: I64  # on top of that of the rules
    weighted: bool  # give each game the score of scoring.py
    rows: Annotated[list[Row], BATCH_SLOTS]


@kernel
def _fill_row(game: GameState, agent: AgentState, row: Row) -> None:
    """Record the result of the game that has just ended."""
    row.outcome = game.outcome
    row.score = SURE if game.outcome == Outcome.WON else 0
    row.actions = game.actions
    row.cards = game.cards_drawn
    row.revivals = game.revivals
    row.goals = agent.goals_done + (game.outcome == Outcome.WON and not agent.plan.weights.random)
    row.site = game.act.site
    row.action = game.act.action
    row.deck = game.deck.count
    row.traitor = False
    for seat in range(game.seats):
        row.traitor |= game.players[seat].traitor


@kernel
def play_batch(batch: Batch) -> None:
    """Play each game of the batch. A game that halted for an outside choice goes on where it stopped."""
    game, agent = batch.game, batch.agent
    for index in range(batch.count):
        if not game.control.answered:
            start(game, batch.seed, batch.first + index)
            game.strain += batch.added_strain
            reset_agent(game, agent, batch.seed, batch.first + index)
        play_on(game, agent, batch.rollout)
        count_ending(game)
        _fill_row(game, agent, batch.rows[index])
        if batch.weighted and not agent.plan.weights.rollouts:  # looking ahead needs the copies that scoring plays on
            batch.rows[index].score = score(game, agent, batch.rollout)


def games(address: int) -> None:
    """Play the batch that lies at this address. This is the function that Python calls."""
    play_batch(record_at(Batch, address))


ENTRY = Entry(games, "void(int64)")
