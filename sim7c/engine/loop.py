"""The compiled entry point for whole games. It plays a batch of games, or one game up to its next decision."""

from typing import Annotated

from sim7c import limits
from sim7c.agents.policy import reset_agent
from sim7c.agents.state import AgentState
from sim7c.compiler.intrinsics import record_at
from sim7c.compiler.jit import Entry, kernel
from sim7c.engine.lookahead import PlayedGame, RolloutState, play_on
from sim7c.kernel.clocks import count_clock_endings, give_head_start
from sim7c.kernel.game import start
from sim7c.kernel.state import GameState, Outcome
from sim7c.kernel.tally import count_ending
from sim7c.tables.records import I16, I32, I64, U8, Link, Record

BATCH_SLOTS = 4096


class GameRow(Record):
    """The result of one game."""

    cards: I64  # the number of cards drawn for actions
    actions: I32  # the number of actions begun
    revivals: I32  # the number of times that the game mode revived the party instead of letting it lose
    # How many goals (actions needed to lift the curses) the party completed. The `random` agent pursues no goals.
    goals: I32
    counters: Annotated[list[I32], limits.SAVED_COUNTERS]  # the final values of the scenario's first counters
    site: I16  # the index of the terrain on which the last action was begun
    action: I16  # the index of the last action
    deck: I16  # the number of cards left in the Action Deck
    outcome: U8  # how the game ended, as a value of `Outcome`
    traitor: bool  # whether a player was dealt the traitor's Fate card


class Batch(PlayedGame):
    """A request to play games `first` to `first + count - 1` of a seed, and the rows that receive their results."""

    rollout: Link[RolloutState]
    seed: I64
    first: I64
    count: I64
    # Extra forced discards for every 100 cards drawn, added to the scenario's own handicap `rules.strain`.
    added_strain: I64
    # If not 0, this is the number (from 1) of a deadline counter. That counter then starts `added_strain` closer to its
    # deadline, and `added_strain` causes no discards.
    strained_clock: I64
    rows: Annotated[list[GameRow], BATCH_SLOTS]


@kernel
def _fill_row(game: GameState, agent: AgentState, row: GameRow) -> None:
    """Record the result of the game that has just ended."""
    row.outcome = game.outcome
    row.actions = game.actions
    row.cards = game.cards_drawn
    row.revivals = game.revivals
    row.goals = agent.goals_done + (game.outcome == Outcome.WON and not agent.plan.weights.random)
    row.site = game.act.site
    row.action = game.act.action
    row.deck = game.deck.count
    for index in range(limits.SAVED_COUNTERS):
        row.counters[index] = game.counters[index] if index < game.tables.counter_count else 0
    row.traitor = False
    for seat in range(game.seats):
        row.traitor |= game.players[seat].traitor


@kernel
def play_batch(batch: Batch) -> None:
    """Play each game of the batch. A game that paused for a choice by the caller continues where it stopped."""
    game, agent = batch.game, batch.agent
    for index in range(batch.count):
        if not game.control.answered:
            start(game, batch.seed, batch.first + index)
            if batch.strained_clock:
                give_head_start(game, batch.strained_clock - 1, batch.added_strain)
            else:
                game.strain += batch.added_strain
            reset_agent(game, agent, batch.seed, batch.first + index)
        play_on(game, agent, batch.rollout)
        count_ending(game)
        count_clock_endings(game)
        _fill_row(game, agent, batch.rows[index])


def games(address: int) -> None:
    """Play the `Batch` record at this memory address. This is the function that Python calls."""
    play_batch(record_at(Batch, address))


ENTRY = Entry(games, "void(int64)")
